import type { Vec2 } from "tickwire";

export const minus = (a: Vec2, b: Vec2): Vec2 => ({ x: a.x - b.x, y: a.y - b.y });
export const dot = (a: Vec2, b: Vec2): number => a.x * b.x + a.y * b.y;

/** Math.sqrt gives the same bits on the server and in every browser. Math.hypot, sin and cos may not. */
export const length = (vector: Vec2): number => Math.sqrt(dot(vector, vector));

export function direction(vector: Vec2): Vec2 {
  const size = length(vector);
  return size === 0 ? { x: 1, y: 0 } : { x: vector.x / size, y: vector.y / size };
}

/** Adds `amount` times `along` to the vector, in place. */
export function push(vector: Vec2, along: Vec2, amount: number): void {
  vector.x += along.x * amount;
  vector.y += along.y * amount;
}
