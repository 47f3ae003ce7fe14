// Whole records as plain objects. On a tape, a record is its numbers and then its blobs.

import type { Quaternion, Value } from "./game.js";
import { writeValue } from "./input.js";
import { componentsOf, isBlob, type Kind, keyOf, type Property } from "./schema.js";
import type { InputTape, OutputTape } from "./tape.js";

export type Members = Record<string, unknown>;

export interface Field {
  property: Property;
  key: string;
  /** Of a vector. 1 for a scalar or an angle, and 0 for a stepped type. */
  width: number;
}

export function fieldsOf({ properties }: Kind): Field[] {
  return [...properties.filter((property) => !isBlob(property)), ...properties.filter(isBlob)].map(
    (property) => ({
      property,
      key: keyOf(property),
      width: componentsOf(property).length || Number(property.type === "scalar" || property.type === "angle"),
    }),
  );
}

/** The common case, quickly. Returns false, having written nothing, for what `writeValue` must look at. */
function writeSmoothed(tape: InputTape, width: number, value: unknown): boolean {
  const { isFinite: finite } = Number;
  if (width === 1 && finite(value)) {
    tape.number(value as number);
    return true;
  }
  if (width < 2 || !value) return false;
  const { x, y } = value as Quaternion;
  const z = width > 2 ? (value as Quaternion).z : 0;
  const w = width > 3 ? (value as Quaternion).w : 0;
  if (!(finite(x) && finite(y) && finite(z) && finite(w))) return false;
  tape.number(x);
  tape.number(y);
  if (width > 2) tape.number(z);
  if (width > 3) tape.number(w);
  return true;
}

export function writeRecord(tape: InputTape, fields: Field[], record: Members): void {
  for (const { property, key, width } of fields) {
    const value = record[key];
    if (!writeSmoothed(tape, width, value)) writeValue(tape, property, value, key);
  }
}

export function readBlob(tape: OutputTape, { type, list }: Property): Value {
  const readItem = () => {
    if (type === "string") return tape.text();
    if (type === "bytes") return tape.bytes();
    return type === "boolean" ? tape.boolean() : tape.number();
  };
  // The property already says which form the blob has.
  tape.number();
  return list ? tape.list(readItem) : readItem();
}

function readValue(tape: OutputTape, { property, width }: Field): unknown {
  if (isBlob(property)) return readBlob(tape, property);
  if (width > 1) return Object.fromEntries(componentsOf(property).map((name) => [name, tape.number()]));
  return property.type === "boolean" ? tape.boolean() : tape.number();
}

/** Sets the kind's properties on `record`, each to a fresh value. */
export function readRecord(tape: OutputTape, kind: Kind, record: Members): Members {
  for (const field of fieldsOf(kind)) record[field.key] = readValue(tape, field);
  return record;
}
