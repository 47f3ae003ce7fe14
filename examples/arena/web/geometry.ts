import type { Vec2 } from "tickwire";
import { type Fighter, fighterRadius, isAlive, type Wall } from "./game.js";
import type { World } from "./world.js";

export function along(from: Vec2, heading: number, distance: number): Vec2 {
  return { x: from.x + distance * Math.cos(heading), y: from.y + distance * Math.sin(heading) };
}

export function headingTo(from: Vec2, to: Vec2): number {
  return Math.atan2(to.y - from.y, to.x - from.x);
}

/** At what distances a line enters and leaves a box. It misses if `enter` is the greater. */
function crossing(from: Vec2, direction: Vec2, { position, size }: Pick<Wall, "position" | "size">) {
  const sides = (axis: keyof Vec2) =>
    [-0.5, 0.5].map((side) => (position[axis] + side * size[axis] - from[axis]) / direction[axis]);
  const [x, y] = [sides("x"), sides("y")];
  return { enter: Math.max(Math.min(...x), Math.min(...y)), leave: Math.min(Math.max(...x), Math.max(...y)) };
}

function distanceToWall(from: Vec2, direction: Vec2, wall: Wall): number {
  const { enter, leave } = crossing(from, direction, wall);
  return enter >= 0 && enter <= leave ? enter : Infinity;
}

function distanceToFighter(from: Vec2, direction: Vec2, { position }: Fighter): number {
  const offset = { x: position.x - from.x, y: position.y - from.y };
  const ahead = offset.x * direction.x + offset.y * direction.y;
  const aside = offset.x * direction.y - offset.y * direction.x;
  if (ahead < 0 || Math.abs(aside) > fighterRadius) return Infinity;
  return Math.max(ahead - Math.sqrt(fighterRadius ** 2 - aside ** 2), 0);
}

/** Where a shot by the viewer seems to end, among what is drawn. Only the server decides what it hits. */
export function endOfShot(world: World, from: Vec2, heading: number): Vec2 {
  const direction = along({ x: 0, y: 0 }, heading, 1);
  const { size } = world.room;
  const targets = world.fighters.filter((fighter) => fighter !== world.own && isAlive(fighter));
  const distance = Math.min(
    crossing(from, direction, { position: { x: size.x / 2, y: size.y / 2 }, size }).leave,
    ...world.walls.map((wall) => distanceToWall(from, direction, wall)),
    ...targets.map((fighter) => distanceToFighter(from, direction, fighter)),
  );
  return along(from, heading, distance);
}

/** Toward the nearest living rival that no wall hides from the viewer, if there is one. */
export function headingToNearestRival({ own, fighters, walls }: World): number | undefined {
  if (!own) return undefined;
  const from = own.position;
  const [nearest] = fighters
    .filter((fighter) => fighter !== own && isAlive(fighter))
    .map(({ position }) => ({
      heading: headingTo(from, position),
      distance: Math.hypot(position.x - from.x, position.y - from.y),
    }))
    .filter(({ heading, distance }) =>
      walls.every((wall) => distanceToWall(from, along({ x: 0, y: 0 }, heading, 1), wall) > distance),
    )
    .sort((a, b) => a.distance - b.distance);
  return nearest?.heading;
}
