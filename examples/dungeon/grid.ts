import type { Vec2 } from "tickwire";

export const terrains = ["wall", "torch", "floor", "carpet"] as const;
export type Terrain = (typeof terrains)[number];

// All lengths are in tiles.
export const size = { x: 60, y: 50 };
export const centre = { x: size.x / 2, y: size.y / 2 };
export const sight = 11;
const bodyRadius = 0.35;

export const distance = (a: Vec2, b: Vec2) => Math.hypot(a.x - b.x, a.y - b.y);

/** The terrain by place. The host and the page each fill a grid from the tile entities. */
export class Grid {
  readonly #rows = Array.from({ length: size.y }, (): Terrain[] => []);

  add({ position, terrain }: { position: Vec2; terrain: Terrain }): void {
    const row = this.#rows[position.y];
    if (row) row[position.x] = terrain;
  }

  at(x: number, y: number): Terrain {
    return this.#rows[Math.floor(y)]?.[Math.floor(x)] ?? "wall";
  }

  isOpen(x: number, y: number): boolean {
    const terrain = this.at(x, y);
    return terrain === "floor" || terrain === "carpet";
  }

  /** Moves a body one axis at a time, so that the body slides along walls. */
  slide(position: Vec2, dx: number, dy: number): void {
    const sides = [-bodyRadius, bodyRadius];
    const fits = (x: number, y: number) => sides.every((a) => sides.every((b) => this.isOpen(x + a, y + b)));
    if (fits(position.x + dx, position.y)) position.x += dx;
    if (fits(position.x, position.y + dy)) position.y += dy;
  }

  /** How far a ray goes before it meets a wall, up to `sight`. */
  cast(from: Vec2, angle: number): number {
    const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
    let [x, y, length] = [Math.floor(from.x), Math.floor(from.y), 0];
    while (length < sight && this.isOpen(x, y)) {
      const toColumn = dx ? (x + Number(dx > 0) - from.x) / dx : Infinity;
      const toRow = dy ? (y + Number(dy > 0) - from.y) / dy : Infinity;
      if (toColumn < toRow) x += Math.sign(dx);
      else y += Math.sign(dy);
      length = Math.min(toColumn, toRow, sight);
    }
    return length;
  }

  isInSight(from: Vec2, to: Vec2): boolean {
    return distance(from, to) <= this.cast(from, Math.atan2(to.y - from.y, to.x - from.x));
  }
}
