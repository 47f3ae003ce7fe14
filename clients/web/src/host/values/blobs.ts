// Strings, bytes, lists and maps: the types that take one of a Record's blobs.

import { Buffer } from "node:buffer";
import { fromBinary } from "@bufbuild/protobuf";
import * as check from "../../checks.js";
import { RecordSchema } from "../../generated/tickwire/v1/host_pb.js";
import type { Blob } from "../../generated/tickwire/v1/state_pb.js";
import { checkSize, cut } from "../limits.js";
import { RecordCoder } from "./record.js";
import { type BlobType, type Flat, type ValueType, within } from "./value-type.js";
import type { Writer } from "./writer.js";

/** The numbers of Blob's fields, and of the one field in each of its lists. */
const BlobField = { data: 1, integers: 2, strings: 3, items: 1 };

const decoder = new TextDecoder("utf-8", { ignoreBOM: true });

/** The most bytes or items that a value may have. `advice` tells how to allow more. */
export interface Size {
  readonly limit: number;
  readonly advice: string;
}

/** A string or bytes, which is a blob of its own or an item of a plain list. */
export interface DataType extends BlobType {
  writeField(value: unknown, writer: Writer, field: number): void;
  fromBytes(bytes: Uint8Array): unknown;
}

function dataType(type: Omit<DataType, "write" | "read">): DataType {
  return {
    ...type,
    write: (value, writer) => type.writeField(value, writer, BlobField.data),
    read: (blob) => type.fromBytes(blob?.value.case === "data" ? blob.value.value : new Uint8Array()),
  };
}

export function stringType({ limit, advice }: Size): DataType {
  return dataType({
    container: "string",
    copy: (value) => (value === undefined ? "" : value),
    writeField(value, writer, field) {
      const text = check.text(value, "");
      if (3 * text.length > limit) checkSize("", Buffer.byteLength(text), "bytes", limit, advice);
      writer.textField(field, text);
    },
    // Replacing invalid UTF-8 makes a string longer, so the result is cut back to the limit. Otherwise a game
    // that passed the string on would have its room closed.
    fromBytes: (bytes) => cut(decoder.decode(bytes), limit),
  });
}

export function bytesType({ limit, advice }: Size): DataType {
  return dataType({
    container: "bytes",
    copy: (value = new Uint8Array()) => (value instanceof Uint8Array ? new Uint8Array(value) : value),
    writeField(value, writer, field) {
      check.expect(value instanceof Uint8Array, "", "a Uint8Array", value);
      checkSize("", value.length, "bytes", limit, advice);
      writer.bytesField(field, value);
    },
    fromBytes: (bytes) => new Uint8Array(bytes),
  });
}

/** Makes a blob's type a property's type. */
export function blobValue(blob: BlobType): ValueType {
  return {
    leaves: [{ form: "blob", blob, path: [] }],
    copy: blob.copy,
    flatten: (value, { blobs }) => void blobs.push(value),
    build: (source) => source.nextBlob(),
  };
}

function forEachItem(items: readonly unknown[], action: (item: unknown) => void): void {
  let index = 0;
  try {
    for (; index < items.length; index++) action(items[index]);
  } catch (error) {
    throw within(`[${index}]`, error);
  }
}

function listOf(
  item: ValueType,
  { limit, advice }: Size,
  field: number,
  writeItems: (items: readonly unknown[], writer: Writer) => void,
  read: BlobType["read"],
): BlobType {
  return {
    container: "list",
    item,
    copy(value = []) {
      if (!Array.isArray(value)) return value;
      const copies: unknown[] = [];
      // An item that is missing is a mistake, unlike a property that is left out.
      forEachItem(value, (each) => copies.push(each === undefined ? each : item.copy(each)));
      return copies;
    },
    write(value, writer) {
      check.expect(Array.isArray(value), "", "an array", value);
      checkSize("", value.length, "items", limit, advice);
      const start = writer.begin(field);
      writeItems(value, writer);
      writer.end(start);
    },
    read,
  };
}

const stringsIn = (blob: Blob | undefined) => (blob?.value.case === "strings" ? blob.value.value.items : []);

/** "integer[]" or "boolean[]". */
export function integerListType(item: ValueType, size: Size): BlobType {
  function writeItems(items: readonly unknown[], writer: Writer): void {
    const flat: Flat = { numbers: [], blobs: [] };
    forEachItem(items, (each) => item.flatten(each, flat));
    const start = writer.begin(BlobField.items);
    for (const number of flat.numbers) writer.zigzag(number);
    writer.end(start);
  }
  return listOf(item, size, BlobField.integers, writeItems, (blob) =>
    (blob?.value.case === "integers" ? blob.value.value.items : []).map((number) =>
      item.build({ nextNumber: () => Number(number), nextBlob() {} }),
    ),
  );
}

/** "string[]" or "bytes[]". */
export function dataListType(item: DataType, size: Size): BlobType {
  return listOf(
    blobValue(item),
    size,
    BlobField.strings,
    (items, writer) => forEachItem(items, (each) => item.writeField(each, writer, BlobField.items)),
    (blob) => stringsIn(blob).map(item.fromBytes),
  );
}

function writeItem(coder: RecordCoder, value: unknown, writer: Writer): void {
  const start = writer.begin(BlobField.items);
  coder.write(value, writer);
  writer.end(start);
}

function readItems(coder: RecordCoder, blob: Blob | undefined): unknown[] {
  return stringsIn(blob).map((bytes) => coder.read(fromBinary(RecordSchema, bytes)));
}

export function listType(item: ValueType, size: Size): BlobType {
  const coder = new RecordCoder(item);
  return listOf(
    item,
    size,
    BlobField.strings,
    (items, writer) => forEachItem(items, (each) => writeItem(coder, each, writer)),
    (blob) => readItems(coder, blob),
  );
}

type Entry = [key: unknown, value: unknown];

/** The entries in ascending order of their keys' UTF-8, which is not the order of JavaScript's `<`. */
function sortedEntries(map: Map<unknown, unknown>): Entry[] {
  const keyed = Array.from(map, (entry) => ({ entry, bytes: Buffer.from(check.text(entry[0], "'s keys")) }));
  keyed.sort((a, b) => a.bytes.compare(b.bytes));
  return keyed.map(({ entry, bytes }, index) => {
    if (keyed[index + 1]?.bytes.equals(bytes))
      throw new TypeError(` has two keys that are both ${check.describe(String(bytes))} in UTF-8`);
    return entry;
  });
}

export function mapType(key: ValueType, item: ValueType, { limit, advice }: Size): BlobType {
  const coder = new RecordCoder({
    leaves: [...key.leaves.map((leaf) => ({ ...leaf, path: ["key"] })), ...item.leaves],
    copy: (entry) => entry,
    flatten(entry, flat) {
      key.flatten((entry as Entry)[0], flat);
      item.flatten((entry as Entry)[1], flat);
    },
    build: (source) => [key.build(source), item.build(source)],
  });
  function forEachEntry(entries: Iterable<Entry>, action: (entry: Entry) => void): void {
    for (const entry of entries) {
      try {
        action(entry);
      } catch (error) {
        throw within(`.get(${check.describe(entry[0]).slice(0, 80)})`, error);
      }
    }
  }
  return {
    container: "map",
    item,
    copy(value = new Map()) {
      if (!(value instanceof Map)) return value;
      const copies = new Map();
      forEachEntry(value, ([name, each]) => copies.set(name, each === undefined ? each : item.copy(each)));
      return copies;
    },
    write(value, writer) {
      check.expect(value instanceof Map, "", "a Map, such as new Map(Object.entries(object))", value);
      checkSize("", value.size, "items", limit, advice);
      const start = writer.begin(BlobField.strings);
      forEachEntry(sortedEntries(value), (entry) => writeItem(coder, entry, writer));
      writer.end(start);
    },
    read: (blob) => new Map(readItems(coder, blob) as Entry[]),
  };
}
