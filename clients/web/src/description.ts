// A schema as it is written in TypeScript, for a host or for an interpolator.

import * as check from "./checks.js";
import type { Quaternion, Vec2, Vec3 } from "./game.js";
import { type Kind, keyOf, type Property, type Schema, types, type View } from "./schema.js";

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

/** Those up to `quaternion` are smoothed; the rest are stepped. */
export type TypeName = keyof Values;

interface LongForm {
  readonly type: TypeName;
  /** The smallest difference that is sent. By default 0.01, a 1,024th of a turn, or 0.001 for a quaternion. */
  readonly precision?: number;
  /** Each number is clamped to this range as it is sent, in either direction. */
  readonly min?: number;
  readonly max?: number;
  /** Sent only to the player who owns the entity. All others see zero, or empty. */
  readonly ownerOnly?: boolean;
}

/** Each property by its name, such as `{ fire: "boolean", move: { type: "vec2", min: -1, max: 1 } }`. */
export type Properties = Readonly<Record<string, TypeName | LongForm>>;

/** Write `satisfies Description` after one, and `Described` can tell its types. */
export interface Description {
  /** The properties of each kind of entity, such as `{ ball: { position: "vec2" } }`. */
  entities: Readonly<Record<string, Properties>>;
  /** Values that belong to no entity, such as the score. */
  room?: Properties;
  /** What a player holds in one tick. */
  input?: Properties;
  /** The properties of each kind of event, whichever way it travels. */
  events?: Readonly<Record<string, Properties>>;
  /** Each client gets only the entities near it. `position` is by default "position". */
  view?: Pick<View, "radius"> & Partial<View>;
}

type TypeOf<P> = P extends { type: infer Type } ? Type : P;
type ValuesOf<P> = { -readonly [Name in keyof P]: Values[TypeOf<P[Name]> & TypeName] };
type KindsOf<K> = { -readonly [Name in keyof K]: ValuesOf<K[Name]> };
type Part<D, Name extends string> = Name extends keyof D ? NonNullable<D[Name]> : Record<never, never>;

/** The `Game` that a description declares. */
export interface Described<D extends Description> {
  entities: KindsOf<D["entities"]>;
  room: ValuesOf<Part<D, "room">>;
  input: ValuesOf<Part<D, "input">>;
  events: KindsOf<Part<D, "events">>;
}

export function propertyOf(key: string, spelling: unknown, what: string): Property {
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

/** For an interpolator, which sends nothing and so needs only the types. */
export function schemaOf({ entities, room = {} }: Description): Schema {
  const kinds = Object.entries(check.object(entities, "options.entities"));
  return {
    entities: kinds.map(([name, properties]) => kindOf(name, properties, `options.entities.${name}`)),
    room: kindOf("", room, "options.room"),
    input: { name: "", properties: [] },
    events: [],
  };
}
