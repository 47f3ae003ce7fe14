// What the wire does to values, in either direction: it rounds them to their precision, and clamps them to their range.

import { fromBinary } from "@bufbuild/protobuf";
import { RecordSchema, type Record as WireRecord } from "../generated/tickwire/v1/host_pb.js";
import { blame, type Layout } from "../host/values/layout.js";
import { normalize, propertyRounder, refined } from "../host/values/rounding.js";
import { Writer } from "../host/values/writer.js";
import type { Quaternion } from "../schema/game.js";
import type { Members } from "../schema/record.js";
import { keyOf, type Property, type Type } from "../schema/schema.js";

/** May change the value in place. */
function rounded(property: Property, value: unknown): unknown {
  const { shape, list, fields = [] } = property;
  // A plain list, such as "integer[]", is not clamped.
  if (list) return value;
  const item = fields[0] as Property;
  if (shape === "list") return (value as unknown[]).map((each) => rounded(item, each));
  if (shape === "map")
    return new Map(Array.from(value as Map<string, unknown>, ([key, each]) => [key, rounded(item, each)]));
  if (shape === "struct") return roundAll(fields, value as Members, true);
  return propertyRounder(property, 1)?.(value as never) ?? value;
}

function roundAll(properties: readonly Property[], values: Members, isStruct: boolean): Members {
  for (const property of properties) {
    const key = keyOf(property, isStruct);
    values[key] = rounded(property, values[key]);
  }
  return values;
}

/** The values of an exact Record as they arrive. */
export function received(layout: Layout, record: WireRecord | undefined): Members {
  const { properties, predicted } = layout.kind;
  const values = record ? (layout.read(record) as Members) : layout.fill({}, {}, "");
  return roundAll(predicted ? refined(properties) : properties, values, false);
}

const smoothed: readonly Type[] = ["scalar", "vec2", "vec3", "angle", "quaternion"];

/** Whether it has numbers with a precision, outside any list or map. */
export function hasPrecision(property: Property): boolean {
  return property.shape === "struct"
    ? !!property.fields?.some(hasPrecision)
    : smoothed.includes(property.type);
}

/** An owner is sent such numbers exactly, since prediction starts from them. */
export function exactForOwner(property: Property, received: unknown, exact: unknown): unknown {
  if (property.type === "quaternion") normalize(exact as Quaternion);
  if (property.shape !== "struct") return hasPrecision(property) ? exact : received;
  const members = (property.fields ?? []).map((field) => {
    const key = keyOf(field, true);
    return [key, exactForOwner(field, (received as Members)[key], (exact as Members)[key])];
  });
  return Object.fromEntries(members);
}

/** What is left out is zero or empty. Throws, naming `holder` and the property, if a value is unfit. */
export function recordOf(layout: Layout, given: object, holder: string): WireRecord {
  const [values, writer] = [layout.fill({}, given, holder), new Writer()];
  try {
    layout.write(values, writer);
  } catch (error) {
    throw blame(holder, error);
  }
  return fromBinary(RecordSchema, writer.written.slice());
}

/** A client's values as the rules get them. A client throws a TypeError even at a limit. */
export function sent(layout: Layout, given: object, holder: string): WireRecord {
  try {
    return recordOf(layout, received(layout, recordOf(layout, given, holder)), holder);
  } catch (error) {
    throw error instanceof RangeError ? new TypeError(error.message) : error;
  }
}
