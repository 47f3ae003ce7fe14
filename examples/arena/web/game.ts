import type { Entity, Vec2 } from "tickwire";

/** The schema that the server declares. Lengths are in metres, and y points down. */
export interface Arena {
  room: { size: Vec2; round_seconds: number; winner: string };
  entities: {
    wall: { position: Vec2; size: Vec2 };
    pickup: { position: Vec2 };
    fighter: {
      position: Vec2;
      heading: number;
      name: string;
      hue: number;
      bot: boolean;
      health: number;
      kills: number;
      deaths: number;
      shielded: boolean;
      away: boolean;
      /** Seconds until the next shot. Only the fighter's own player is told. */
      reload: number;
    };
  };
  input: { move: Vec2; aim: Vec2; fire: boolean; uncompensated: boolean };
  events: { shot: Shot; kill: Kill; rename: { name: string } };
}

export interface Shot {
  shooter: number;
  from: Vec2;
  to: Vec2;
  /** 0 for a miss. */
  victim: number;
  damage: number;
}

export interface Kill {
  killer: number;
  victim: number;
}

export type Wall = Entity<Arena, "wall">;
export type Pickup = Entity<Arena, "pickup">;
export type Fighter = Entity<Arena, "fighter">;

export const fighterRadius = 0.5;
export const fullHealth = 100;

export const isAlive = (fighter: Fighter) => fighter.health > 0;
