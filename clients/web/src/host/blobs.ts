// Strings, bytes and lists, to and from the wire.

import { create } from "@bufbuild/protobuf";
import * as check from "../checks.js";
import { type Blob, BlobSchema } from "../generated/tickwire/v1/state_pb.js";
import type { Property } from "../schema.js";

const encoder = new TextEncoder();
const decoder = new TextDecoder("utf-8", { ignoreBOM: true });
/** A buffer of the protocol's maximum string length. */
const longestString = new Uint8Array(4096);

/**
 * Replacing invalid UTF-8 makes a string longer, so the result is cut back to the limit. Otherwise a game
 * that passed the string on would have its room closed.
 */
function readText(bytes: Uint8Array): string {
  const text = decoder.decode(bytes);
  return text.slice(0, encoder.encodeInto(text, longestString).read);
}

function bytesOf({ type }: Property, value: unknown, what: string): Uint8Array {
  if (type === "string") return encoder.encode(check.text(value, what));
  check.expect(value instanceof Uint8Array, what, "a Uint8Array", value);
  return new Uint8Array(value);
}

function integerOf({ type }: Property, value: unknown, what: string): bigint {
  if (type === "boolean") return BigInt(check.boolean(value, what));
  check.expect(Number.isSafeInteger(value), what, "an integer", value);
  return BigInt(value as number);
}

export function blobOf(property: Property, value: unknown, what: string): Blob {
  if (!property.list)
    return create(BlobSchema, { value: { case: "data", value: bytesOf(property, value, what) } });

  check.expect(Array.isArray(value), what, "an array", value);
  const listOf = <Item>(itemOf: (property: Property, item: unknown, what: string) => Item) => ({
    items: Array.from(value, (item, index) => itemOf(property, item, `${what}[${index}]`)),
  });
  return property.type === "integer" || property.type === "boolean"
    ? create(BlobSchema, { value: { case: "integers", value: listOf(integerOf) } })
    : create(BlobSchema, { value: { case: "strings", value: listOf(bytesOf) } });
}

export function readBlob({ type, list }: Property, blob: Blob | undefined): unknown {
  const readItem = (bytes: Uint8Array) => (type === "string" ? readText(bytes) : new Uint8Array(bytes));
  switch (blob?.value.case) {
    case "data":
      return readItem(blob.value.value);
    case "integers":
      return blob.value.value.items.map((item) => (type === "boolean" ? item !== 0n : Number(item)));
    case "strings":
      return blob.value.value.items.map(readItem);
    default:
      return list ? [] : readItem(new Uint8Array());
  }
}
