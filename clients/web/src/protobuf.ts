// Walks a table of fields with the protobuf library's reader and writer. Its generated code would do the same
// by reflection, which weighs more than all the rest of this package's JavaScript.

import { BinaryReader, BinaryWriter, WireType } from "@bufbuild/protobuf/wire";

interface Scalars {
  uint32: number;
  uint64: number;
  sint64: number;
  fixed32: number;
  double: number;
  bool: boolean;
  string: string;
  bytes: Uint8Array;
}

type Scalar = keyof Scalars;
type Field = readonly [number: number, type: Scalar | Table, label?: "repeated"];

/** The fields of a message, by name. */
export interface Table {
  readonly [name: string]: Field;
}

type ValueOf<Type> = Type extends Table ? Message<Type> : Scalars[Type & Scalar];

/** A field that is not on the wire is undefined, even a repeated one. */
export type Message<T extends Table> = {
  -readonly [Name in keyof T]?:
    | (T[Name][2] extends "repeated" ? ValueOf<T[Name][1]>[] : ValueOf<T[Name][1]>)
    | undefined;
};

type Members = Record<string, unknown>;

function wireTypeOf(type: Scalar | Table): WireType {
  if (typeof type === "object" || type === "string" || type === "bytes") return WireType.LengthDelimited;
  if (type === "double") return WireType.Bit64;
  return type === "fixed32" ? WireType.Bit32 : WireType.Varint;
}

function readValue(reader: BinaryReader, type: Scalar | Table, earlier?: unknown): unknown {
  // A message that comes twice is merged, which is how the gateway puts a snapshot together.
  if (typeof type === "object") return decode(type, reader.bytes(), earlier as Message<Table>);
  const value = reader[type]();
  return typeof value === "bigint" ? Number(value) : value;
}

function readField(
  reader: BinaryReader,
  wireType: WireType,
  [, type, label]: Field,
  earlier: unknown,
): unknown {
  const isSingle = wireType === wireTypeOf(type);
  if (isSingle && !label) return readValue(reader, type, earlier);

  const items = (earlier ?? []) as unknown[];
  if (isSingle) {
    items.push(readValue(reader, type));
  } else if (label && wireType === WireType.LengthDelimited) {
    const packed = new BinaryReader(reader.bytes());
    while (packed.pos < packed.len) items.push(readValue(packed, type));
  } else {
    throw new RangeError("a field has the wrong wire type");
  }
  return items;
}

/** Skips fields that it does not know. Throws for bytes that are no such message. */
export function decode<T extends Table>(table: T, bytes: Uint8Array, message: Message<T> = {}): Message<T> {
  const members: Members = message;
  const reader = new BinaryReader(bytes);
  while (reader.pos < reader.len) {
    const [number, wireType] = reader.tag();
    const name = Object.keys(table).find((key) => table[key]?.[0] === number);
    if (name) members[name] = readField(reader, wireType, table[name] as Field, members[name]);
    else reader.skip(wireType, number);
  }
  return message;
}

function writeField(writer: BinaryWriter, [number, type, label]: Field, value: unknown): void {
  const items = (label ? value : [value]) as never[];
  const wireType = wireTypeOf(type);
  const isPacked = label && wireType !== WireType.LengthDelimited && items.length > 0;
  if (isPacked) writer.tag(number, WireType.LengthDelimited).fork();
  for (const item of items) {
    if (!isPacked) writer.tag(number, wireType);
    if (typeof type === "object") writer.bytes(encode(type, item));
    else writer[type](item);
  }
  if (isPacked) writer.join();
}

/** Leaves out what is zero, false or "". */
export function encode<T extends Table>(table: T, message: Message<T>): Uint8Array {
  const writer = new BinaryWriter();
  for (const [name, value] of Object.entries(message)) {
    if (value) writeField(writer, table[name] as Field, value);
  }
  return writer.finish();
}
