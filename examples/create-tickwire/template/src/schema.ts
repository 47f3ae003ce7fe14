// What travels between the server and the players. The types of the whole game are derived from it.
import type { Avatar, Described, Description } from "tickwire";

export const colors = ["Coral", "Aqua", "Lime", "Violet", "Amber", "Pink"] as const;
const color = { type: "enum", values: colors } as const;

export const schema = {
  entities: {
    puck: {
      position: "vec2",
      velocity: "vec2",
      color,
      score: "integer",
      /** The first frame in which the puck can dash again. */
      dashAt: "integer",
    },
    star: { position: "vec2" },
  },
  input: { move: { type: "vec2", min: -1, max: 1 }, dash: "boolean" },
  events: {
    bump: { position: "vec2" },
    pickUp: { position: "vec2", color },
    fall: { position: "vec2", color },
    win: { color },
  },
  // The page works these out itself, so they show with no wait for the server.
  predicted: ["puck", "bump"],
} satisfies Description;

export type Bumpers = Described<typeof schema>;
export type Puck = Avatar<Bumpers, "puck">;
export type Color = (typeof colors)[number];
