import { schema, t } from "@colyseus/schema";

export const Fighter = schema(
  {
    x: t.float32(),
    y: t.float32(),
    heading: t.float32(),
    name: t.string(),
    hue: t.uint16(),
    health: t.uint8(),
    kills: t.uint16(),
    deaths: t.uint16(),
    shielded: t.boolean(),
    teleports: t.uint16(),
  },
  "Fighter",
);

export const Pickup = schema({ x: t.float32(), y: t.float32() }, "Pickup");

export const Shot = schema(
  {
    shooter: t.string(),
    victim: t.string(),
    fromX: t.float32(),
    fromY: t.float32(),
    toX: t.float32(),
    toY: t.float32(),
    damage: t.uint8(),
    isKill: t.boolean(),
  },
  "Shot",
);

export const State = schema(
  {
    fighters: t.map(Fighter),
    pickups: t.map(Pickup),
    /** Those since the last patch. A broadcast for each would cost a write to every socket. */
    shots: t.array(Shot),
    roundSeconds: t.uint8(),
    winner: t.string(),
  },
  "State",
);

/** Two ticks of input. Colyseus sends a message for each input, and Tickwire's clients put two in one. */
export const Inputs = schema(
  {
    moveX1: t.float32(),
    moveY1: t.float32(),
    aimX1: t.float32(),
    aimY1: t.float32(),
    fire1: t.boolean(),
    moveX2: t.float32(),
    moveY2: t.float32(),
    aimX2: t.float32(),
    aimY2: t.float32(),
    fire2: t.boolean(),
  },
  "Inputs",
);
