// The release's protobuf messages, from its frozen descriptors.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { create, createFileRegistry, fromBinary, toBinary } from "@bufbuild/protobuf";
import { FileDescriptorSetSchema } from "@bufbuild/protobuf/wkt";
import { frozen } from "./editions.mjs";

const descriptors = fromBinary(FileDescriptorSetSchema, readFileSync(join(frozen, "proto/baseline.binpb")));
const registry = createFileRegistry(descriptors);
const schemaOf = (type) => registry.getMessage(`tickwire.v1.${type}`);

function assertAllFieldsKnown(value) {
  if (typeof value !== "object" || ArrayBuffer.isView(value)) return;
  for (const { no } of value.$unknown ?? [])
    assert.fail(`the release's ${value.$typeName} has no field ${no}`);
  for (const member of Object.values(value)) assertAllFieldsKnown(member);
}

/** Throws if the message has a field, at any depth, that the release does not know. */
export function decode(type, bytes) {
  const message = fromBinary(schemaOf(type), bytes);
  assertAllFieldsKnown(message);
  return message;
}

export const encode = (type, fields) => toBinary(schemaOf(type), create(schemaOf(type), fields));

/** One of the four messages that cross a WebSocket, with `value` as the `kind` of its body. */
export const wrap = (type, kind, value) => encode(type, { body: { case: kind, value } });

export const Type = Object.fromEntries(
  registry.getEnum("tickwire.v1.Type").values.map(({ localName, number }) => [localName, number]),
);
