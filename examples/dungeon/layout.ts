// Five rows of five chambers, joined by corridors. The shop is the middle chamber.

import type { Vec2 } from "tickwire";
import { centre, distance, size, type Terrain } from "./grid.js";

const cell = { x: size.x / 5, y: size.y / 5 };

/** The middle of the chamber that is nearest to a place. */
function chamberOf(x: number, y: number): Vec2 {
  return { x: (Math.floor(x / cell.x) + 0.5) * cell.x, y: (Math.floor(y / cell.y) + 0.5) * cell.y };
}

export function terrainAt(x: number, y: number): Terrain {
  const chamber = chamberOf(x, y);
  const [dx, dy] = [Math.abs(x + 0.5 - chamber.x), Math.abs(y + 0.5 - chamber.y)];
  const isShop = distance(chamber, centre) === 0;
  const isHall = (Math.floor(x / cell.x) + Math.floor(y / cell.y)) % 2 === 1;
  const half = isHall ? { x: 5, y: 4 } : { x: 4, y: 3 };

  if (x === 0 || y === 0 || x === size.x - 1 || y === size.y - 1) return "wall";
  if (isHall && dx < 1 && dy < 1) return "wall";
  if (isShop && dx < 3 && dy < 2) return "carpet";
  if ((dx < half.x && dy < half.y) || dx < 1 || dy < 1) return "floor";
  return dx === 2.5 && y === chamber.y - half.y - 1 ? "torch" : "wall";
}

/** Where monsters appear: two opposite corners of each chamber but the shop. */
export const lairs = Array.from({ length: 25 }, (_, i) =>
  chamberOf((i % 5) * cell.x, Math.floor(i / 5) * cell.y),
)
  .filter((chamber) => distance(chamber, centre) > 0)
  .flatMap(({ x, y }) => [
    { x: x - 3.5, y: y - 2.5 },
    { x: x + 3.5, y: y + 2.5 },
  ]);
