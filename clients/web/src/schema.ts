import type { InputTape, OutputTape } from "./tape.js";

/** In the order of their numbers on the wire, which start at 1. */
export const types = [
  "scalar",
  "vec2",
  "vec3",
  "angle",
  "quaternion",
  "integer",
  "boolean",
  "string",
  "bytes",
] as const;

export interface Property {
  readonly name: string;
  readonly type: (typeof types)[number];
  /** The smallest difference that is sent. For smoothed types only. */
  readonly precision: number;
  readonly list: boolean;
  readonly min: number;
  readonly max: number;
  /** Sent only to the player who owns the entity. All others see zero, or empty. */
  readonly ownerOnly: boolean;
}

export interface Kind {
  readonly name: string;
  readonly properties: readonly Property[];
}

/** An area of interest: a client gets only the entities near its avatar, or near its camera if it has none. */
export interface View {
  /** On the ground, in the position's unit. */
  readonly radius: number;
  /** The name of a vec2 or vec3 property. Kinds without it are seen from everywhere. */
  readonly position: string;
  /** The ground of a vec3 is its x and y, and not its x and z. */
  readonly zUp: boolean;
}

/** What the server declares of a game. */
export interface Schema {
  readonly entities: readonly Kind[];
  readonly room: Kind;
  readonly input: Kind;
  readonly events: readonly Kind[];
  /** Undefined if everyone sees everything. */
  readonly view?: View | undefined;
}

/** How often a room steps, and how often it tells its clients. */
export interface Rates {
  /** Frames per second. */
  readonly tickRate: number;
  /** Frames per snapshot. */
  readonly sendEvery: number;
  readonly tickSeconds: number;
}

/** What a client learns when it joins. */
export interface RoomInfo {
  readonly name: string;
  readonly schema: Schema;
  readonly rates: Rates;
  /** 0 for a spectator. */
  readonly player: number;
}

/** The alternatives of C++'s `Blob`, by index. */
export const BlobForm = { data: 0, integers: 1, strings: 2 } as const;

/** Whether its size varies, so that it crosses as a blob and not as numbers. */
export function isBlob({ type, list }: Property): boolean {
  return list || type === "string" || type === "bytes";
}

/** The members of a vector or quaternion. Other types have none. */
export function componentsOf({ type }: Property): readonly string[] {
  if (type === "vec2") return ["x", "y"];
  if (type === "vec3") return ["x", "y", "z"];
  return type === "quaternion" ? ["x", "y", "z", "w"] : [];
}

/** A property's key in JavaScript. No name in a schema has a `$`, so the escaped ones collide with nothing. */
export function keyOf({ name }: Property): string {
  return ["id", "kind", "teleports", "__proto__"].includes(name) ? `$${name}` : name;
}

function writeKind(tape: InputTape, { name, properties }: Kind): void {
  tape.text(name);
  tape.list(properties, (property) => {
    tape.text(property.name);
    tape.number(types.indexOf(property.type) + 1);
    tape.number(property.precision);
    tape.number(property.list);
    tape.number(property.min);
    tape.number(property.max);
    tape.number(property.ownerOnly);
  });
}

export function writeSchema(tape: InputTape, schema: Schema): void {
  tape.list(schema.entities, (kind) => writeKind(tape, kind));
  writeKind(tape, schema.room);
  writeKind(tape, schema.input);
  tape.list(schema.events, (kind) => writeKind(tape, kind));
  tape.number(schema.view?.radius ?? 0);
  tape.text(schema.view?.position ?? "");
  tape.number(schema.view?.zUp ?? false);
}

export function readKind(tape: OutputTape): Kind {
  return {
    name: tape.text(),
    properties: tape.list(() => ({
      name: tape.text(),
      type: types[tape.number() - 1] as Property["type"],
      precision: tape.number(),
      list: tape.boolean(),
      min: tape.number(),
      max: tape.number(),
      ownerOnly: tape.boolean(),
    })),
  };
}

function readView(tape: OutputTape): { view?: View } {
  const view = { radius: tape.number(), position: tape.text(), zUp: tape.boolean() };
  return view.radius > 0 ? { view } : {};
}

export function ratesOf(tickRate: number, sendEvery: number): Rates {
  return { tickRate, sendEvery, tickSeconds: 1 / tickRate };
}

export function readRoomInfo(tape: OutputTape): RoomInfo {
  return {
    name: tape.text(),
    schema: {
      entities: tape.list(() => readKind(tape)),
      room: readKind(tape),
      input: readKind(tape),
      events: tape.list(() => readKind(tape)),
      ...readView(tape),
    },
    rates: ratesOf(tape.number(), tape.number()),
    player: tape.number(),
  };
}
