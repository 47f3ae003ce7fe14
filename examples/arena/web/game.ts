import type { Entity, Vec2 } from "tickwire";

/** The schema that the server declares. Lengths are in metres, and y points down. */
export interface Arena {
  room: { size: Vec2 };
  entities: {
    wall: { position: Vec2; size: Vec2 };
    fighter: { position: Vec2; heading: number; name: string; hue: number; bot: boolean };
  };
  input: { move: Vec2 };
}

export type Wall = Entity<Arena, "wall">;
export type Fighter = Entity<Arena, "fighter">;

export const fighterRadius = 0.5;
