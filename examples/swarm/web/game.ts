import type { Entity, Vec2 } from "tickwire";

/** The schema that the server declares. Lengths are in metres. */
export interface Swarm {
  entities: {
    fish: { position: Vec2; heading: number; school: number };
    hunter: { position: Vec2; heading: number };
  };
  room: { sea_size: number; population: number };
}

export type Fish = Entity<Swarm, "fish">;
export type Hunter = Entity<Swarm, "hunter">;

export const hunterHue = 12;
