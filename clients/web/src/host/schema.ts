// Converts a description to a schema, and a schema to protobuf. The server checks the rules that span
// properties.

import type { MessageInitShape } from "@bufbuild/protobuf";
import * as check from "../checks.js";
import { type Description, propertyOf } from "../description.js";
import type { SchemaSchema } from "../generated/tickwire/v1/schema_pb.js";
import { type Kind, type Property, type Schema, types, type View } from "../schema.js";

/** The same values as C++'s `default_precision`. */
const defaultPrecisions: Partial<Record<Property["type"], number>> = {
  scalar: 0.01,
  vec2: 0.01,
  vec3: 0.01,
  angle: (2 * Math.PI) / 1024,
  quaternion: 0.001,
};

function parseProperty(key: string, described: unknown, what: string): Property {
  const isLong = typeof described === "object";
  const form = isLong ? check.object(described, what) : { type: described };
  check.onlyKeys(form, ["type", "precision", "min", "max", "ownerOnly"], what);
  const property = propertyOf(key, form.type, isLong ? `${what}.type` : what);
  return {
    ...property,
    precision: check.optional(form.precision, `${what}.precision`) ?? defaultPrecisions[property.type] ?? 0,
    min: check.optional(form.min, `${what}.min`) ?? property.min,
    max: check.optional(form.max, `${what}.max`) ?? property.max,
    ownerOnly: check.boolean(form.ownerOnly ?? false, `${what}.ownerOnly`),
  };
}

function parseKind(name: string, properties: unknown, what: string): Kind {
  const entries = Object.entries(check.object(properties, what));
  return { name, properties: entries.map(([key, each]) => parseProperty(key, each, `${what}.${key}`)) };
}

function parseKinds(kinds: unknown, what: string): Kind[] {
  const entries = Object.entries(check.object(kinds, what));
  return entries.map(([name, properties]) => parseKind(name, properties, `${what}.${name}`));
}

function parseView(view: NonNullable<Description["view"]>): View {
  check.onlyKeys(view, ["radius", "position", "zUp"], "schema.view");
  return {
    radius: check.finite(view.radius, "schema.view.radius"),
    position: check.text(view.position ?? "position", "schema.view.position"),
    zUp: check.boolean(view.zUp ?? false, "schema.view.zUp"),
  };
}

export function parseSchema(description: Description): Schema {
  check.onlyKeys(description, ["entities", "room", "input", "events", "view"], "schema");
  const { entities, room = {}, input = {}, events = {}, view } = description;
  return {
    entities: parseKinds(entities, "schema.entities"),
    room: parseKind("", room, "schema.room"),
    input: parseKind("", input, "schema.input"),
    events: parseKinds(events, "schema.events"),
    view: view && parseView(view),
  };
}

function kindToWire({ name, properties }: Kind) {
  const bound = (number: number) => (Number.isFinite(number) ? number : undefined);
  return {
    name,
    properties: properties.map((property) => ({
      ...property,
      type: types.indexOf(property.type) + 1,
      min: bound(property.min),
      max: bound(property.max),
    })),
  };
}

export function schemaToWire(schema: Schema): MessageInitShape<typeof SchemaSchema> {
  return {
    entities: schema.entities.map(kindToWire),
    room: kindToWire(schema.room).properties,
    input: kindToWire(schema.input).properties,
    events: schema.events.map(kindToWire),
    view: schema.view,
  };
}
