import { schema, t } from "@colyseus/schema";

/** In centimetres, which is Tickwire's precision, and the smallest field that holds the map. */
export const Thing = schema({ x: t.int16(), y: t.int16(), number: t.uint16() }, "Thing");

const stateWith = (monsters, name) => schema({ heroes: t.map(Thing), monsters, tiles: t.array(Thing) }, name);

export const OpenState = stateWith(t.map(Thing), "OpenState");
export const SightState = stateWith(t.map(Thing).view(), "SightState");
