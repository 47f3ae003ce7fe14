// What the host and the page share: the schema, and the step that the host applies and the page predicts.

import type { Avatar, Described, Description, Step } from "tickwire";
import { type Grid, terrains } from "./grid.js";

const item = { type: "enum", values: ["coin", "potion", "sword", "shield"] } as const;
const stack = { type: "struct", fields: { item, count: "integer" } } as const;
const offer = { type: "struct", fields: { item, count: "integer", price: "integer" } } as const;

export const schema = {
  entities: {
    tile: { position: { type: "vec2", stepped: true }, terrain: { type: "enum", values: terrains } },
    hero: {
      position: "vec2",
      name: "string",
      health: "integer",
      // Turns of the sword so far. The fraction is the progress of the present turn.
      swings: "scalar",
      bag: { type: "list", of: stack, ownerOnly: true },
    },
    monster: { position: "vec2", species: { type: "enum", values: ["slime", "wraith"] }, health: "integer" },
    loot: { position: "vec2", stack },
  },
  // The host's `canSee` governs the other kinds.
  visibleTo: { tile: "everyone", hero: "everyone" },
  room: { offers: { type: "list", of: offer } },
  input: { move: { type: "vec2", min: -1, max: 1 }, attack: "boolean" },
  requests: {
    buy: { args: { item }, reply: { coinsLeft: "integer" } },
    drink: { args: {}, reply: { healed: "integer" } },
  },
} satisfies Description;

export type Dungeon = Described<typeof schema>;
export type Hero = Avatar<Dungeon, "hero">;
export type Monster = Avatar<Dungeon, "monster">;
export type Stack = Hero["bag"][number];
export type Item = Stack["item"];

export const fullHealth = { hero: 20, slime: 4, wraith: 8 };
const tilesPerSecond = 5;
const swingsPerSecond = 2.5;

export function heroStep(grid: Grid): Step<Dungeon, "hero"> {
  return (hero, { move, attack }, { seconds }) => {
    const stride = (tilesPerSecond * seconds) / Math.max(Math.sqrt(move.x * move.x + move.y * move.y), 1);
    grid.slide(hero.position, move.x * stride, move.y * stride);
    const swings = hero.swings + swingsPerSecond * seconds;
    hero.swings = attack ? swings : Math.min(swings, Math.ceil(hero.swings));
  };
}
