// The schema of a game that has no Tickwire server to declare it.

import * as check from "./checks.js";
import type { Quaternion, Vec2, Vec3 } from "./game.js";
import { type Kind, keyOf, type Property, type Schema, types } from "./schema.js";

interface Values {
  scalar: number;
  vec2: Vec2;
  vec3: Vec3;
  /** In radians. It turns the short way. */
  angle: number;
  quaternion: Quaternion;
  integer: number;
  boolean: boolean;
  string: string;
  bytes: Uint8Array;
  "integer[]": readonly number[];
  "boolean[]": readonly boolean[];
  "string[]": readonly string[];
  "bytes[]": readonly Uint8Array[];
}

/** The type of each property, by its name. The types up to `quaternion` are smoothed; the rest are stepped. */
export type Properties = Readonly<Record<string, keyof Values>>;

export interface Description {
  /** The properties of each kind of entity, such as `{ ball: { position: "vec2" } }`. */
  entities: Readonly<Record<string, Properties>>;
  /** Values that belong to no entity, such as the score. */
  room?: Properties;
}

type ValuesOf<P> = { -readonly [Name in keyof P]: Values[P[Name] & keyof Values] };

/** The `Game` that a description declares. */
export interface Described<D extends Description> {
  entities: { [Name in keyof D["entities"]]: ValuesOf<D["entities"][Name]> };
  room: ValuesOf<NonNullable<D["room"]>>;
}

function propertyOf(key: string, spelling: unknown, what: string): Property {
  const list = check.text(spelling, what).endsWith("[]");
  const type = check.oneOf(list ? String(spelling).slice(0, -2) : spelling, types, what);
  const name = key.replace(/^\$/, "");
  // Nothing is quantized here, but a smoothed type must have a precision.
  const precision = types.indexOf(type) <= types.indexOf("quaternion") ? 0.001 : 0;
  const property = { name, type, list, precision, min: -Infinity, max: Infinity, ownerOnly: false };
  if (keyOf(property) !== key) throw new TypeError(`${what} must be spelled "${keyOf(property)}"`);
  return property;
}

function kindOf(name: string, properties: unknown, what: string): Kind {
  const entries = Object.entries(check.object(properties, what));
  return { name, properties: entries.map(([key, type]) => propertyOf(key, type, `${what}.${key}`)) };
}

export function schemaOf({ entities, room = {} }: Description): Schema {
  const kinds = Object.entries(check.object(entities, "options.entities"));
  return {
    entities: kinds.map(([name, properties]) => kindOf(name, properties, `options.entities.${name}`)),
    room: kindOf("", room, "options.room"),
    input: { name: "", properties: [] },
    events: [],
  };
}
