import type { Entity, Vec2 } from "tickwire";

/** The schema that the server declares. Positions are in metres. */
export interface Playback {
  entities: { track: { position: Vec2; heading: number; label: string } };
}

export type Track = Entity<Playback, "track">;
