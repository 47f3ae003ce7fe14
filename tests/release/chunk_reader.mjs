// Reads snapshots as "Chunks" in frozen/docs/protocol.md describes them. It shares no code with the product, so it
// stays the release's reader however the product's codec changes.
import assert from "node:assert/strict";
import { Type } from "./protocol.mjs";

const toSigned = (number) => (number % 2n === 0n ? number / 2n : -(number + 1n) / 2n);
const times = (count, make) => Array.from({ length: count }, make);

class Bits {
  #position = 0;

  constructor(bytes) {
    this.bytes = bytes;
  }

  bit() {
    const index = this.#position++;
    assert.ok(index < 8 * this.bytes.length, "the chunk ends early");
    return (this.bytes[index >> 3] >> (index & 7)) & 1;
  }

  field(width) {
    let value = 0n;
    for (let place = 0n; place < width; place++) value |= BigInt(this.bit()) << place;
    return value;
  }

  number(order = 0) {
    let zeros = 0;
    while (!this.bit()) zeros++;
    if (zeros === 0) return this.field(order);
    const lowBits = order + zeros - 1;
    return this.field(lowBits) | (1n << BigInt(lowBits));
  }

  count(order = 0) {
    return Number(this.number(order));
  }

  ascending() {
    let previous = -1;
    return times(this.count(), () => {
      previous += 1 + this.count();
      return previous;
    });
  }

  series(length) {
    const items = times(length, () => 0n);
    if (!this.bit()) return items;
    const isSparse = this.bit();
    const order = this.count();
    if (!isSparse) return items.map(() => toSigned(this.number(order)));
    const gapOrder = this.count();
    let index = -1;
    for (let left = this.count(); left > 0; left--) {
      index += 1 + this.count(gapOrder);
      assert.ok(index < length, "a sparse series is too long");
      items[index] = toSigned(this.number(order) + 1n);
    }
    return items;
  }

  blob(property) {
    const string = () => Buffer.from(times(this.count(), () => Number(this.field(8))));
    const item = isText(property) ? string : () => toSigned(this.number());
    return property.list ? times(this.count(), item) : item();
  }

  assertOnlyPaddingIsLeft() {
    const left = 8 * this.bytes.length - this.#position;
    assert.ok(left < 8 && this.field(left) === 0n, "the chunk goes on after its last table");
  }
}

const isText = ({ type }) => type === Type.STRING || type === Type.BYTES;
const isBlob = (property) => property.list || isText(property);
const widths = { [Type.VEC2]: 2, [Type.VEC3]: 3, [Type.QUATERNION]: 4 };

/** `moduli` has each column's steps per turn, or 0 if the column is no angle. The last column counts teleports. */
function layoutOf(properties) {
  const columnsOf = ({ type, precision }) =>
    times(widths[type] ?? 1, () =>
      type === Type.ANGLE ? BigInt(Math.round((2 * Math.PI) / precision)) : 0n,
    );
  const numeric = properties.filter((property) => !isBlob(property));
  return { moduli: [...numeric.flatMap(columnsOf), 0n], blobProperties: properties.filter(isBlob) };
}

/** Steps are left unreduced: an angle's step only ever goes into a value, which is reduced. */
function readKeptRows(bits, { moduli, blobProperties }, rows) {
  for (const [column, modulus] of moduli.entries()) {
    const isRelative = bits.bit();
    for (const [index, item] of bits.series(rows.length).entries()) {
      const { values, steps } = rows[index];
      steps[column] = isRelative ? steps[column] + item : item;
      const value = values[column] + steps[column];
      values[column] = modulus ? ((value % modulus) + modulus) % modulus : value;
    }
  }
  for (const [slot, property] of blobProperties.entries()) {
    for (const index of bits.ascending()) rows[index].blobs[slot] = bits.blob(property);
  }
}

function readAddedRows(bits, { moduli, blobProperties }, ids) {
  const columns = moduli.map(() => ({ values: bits.series(ids.length), steps: bits.series(ids.length) }));
  return ids.map((id, index) => ({
    id,
    values: columns.map(({ values }) => values[index]),
    steps: columns.map(({ steps }) => steps[index]),
    blobs: blobProperties.map((property) => bits.blob(property)),
  }));
}

/** Changes the base's rows in place, and adds the ids of destroyed entities to `destroyed`. */
function readTable(bits, layout, base, destroyed) {
  const removed = bits.ascending();
  for (const index of removed) if (bits.bit()) destroyed.push(base[index].id);
  const addedIds = bits.ascending();
  const kept = base.filter((_, index) => !removed.includes(index));
  if (kept.length > 0) readKeptRows(bits, layout, kept);
  const added = addedIds.length > 0 ? readAddedRows(bits, layout, addedIds) : [];
  return [...kept, ...added].sort((a, b) => a.id - b.id);
}

function checksumOf(chunk, frame, baseAge) {
  const prefix = Buffer.alloc(12);
  prefix.writeBigUInt64LE(frame);
  prefix.writeUInt32LE(baseAge, 8);
  return [...prefix, ...chunk].reduce((hash, byte) => Math.imul(hash ^ byte, 16777619), 2166136261);
}

/** Reads one connection's snapshots, in order. */
export class ChunkReader {
  deltaCount = 0;
  #frame;
  /** The tables of each chunk of the latest snapshot, by the chunk's id. */
  #chunks = new Map();

  constructor(schema) {
    this.layouts = [...schema.entities.map(({ properties }) => properties), schema.room].map(layoutOf);
  }

  /** Gives `{room, entities, destroyed}`, with the first two in the form of `fromPlainState`. */
  read({ frame, baseAge, chunks, checksum }) {
    const next = new Map();
    const destroyed = [];
    let sum = 0;
    for (const bytes of chunks) {
      const bits = new Bits(bytes);
      const isDelta = bits.bit();
      const id = bits.bit() ? bits.count(6) + 1 : 0;
      assert.ok(Math.max(...next.keys()) < id, "the chunks are out of order");
      if (isDelta) assert.equal(frame - BigInt(baseAge), this.#frame, "the base is not the last snapshot");
      const base = isDelta ? this.#chunks.get(id) : this.layouts.map(() => []);
      const tables = this.layouts.map((layout, kind) => readTable(bits, layout, base[kind], destroyed));
      bits.assertOnlyPaddingIsLeft();
      next.set(id, tables);
      sum += checksumOf(bytes, frame, isDelta ? baseAge : 0);
      this.deltaCount += isDelta;
    }
    assert.equal(sum >>> 0, checksum, `the checksum of frame ${frame}`);
    this.#frame = frame;
    this.#chunks = next;
    return { ...this.#state(), destroyed };
  }

  #state() {
    const valuesOf = ({ values, blobs }) => ({ numbers: values.slice(0, -1), blobs: [...blobs] });
    const entityOf = (kind) => (row) => ({
      id: row.id,
      kind,
      teleports: Number(row.values.at(-1)),
      ...valuesOf(row),
    });
    const entities = [...this.#chunks.values()].flatMap((tables) =>
      tables.slice(0, -1).flatMap((rows, kind) => rows.map(entityOf(kind))),
    );
    const [room] = this.#chunks.get(0).at(-1);
    return { room: valuesOf(room), entities: entities.sort((a, b) => a.id - b.id) };
  }
}

/** A protobuf `Values` as `{numbers, blobs}`. A blob is a Buffer, or an array of Buffers or of bigints. */
export function fromValues({ numbers = [], blobs = [] } = {}) {
  const fromItem = (item) => (typeof item === "bigint" ? item : Buffer.from(item));
  const fromBlob = ({ value: { value } }) => value.items?.map(fromItem) ?? fromItem(value);
  return { numbers, blobs: blobs.map(fromBlob) };
}

/** A protobuf `State` as `{room, entities}`. An entity is `{id, kind, teleports, numbers, blobs}`. */
export function fromPlainState({ room, entities }) {
  const entityOf = ({ id, kind, teleports, values }) => ({
    id: Number(id),
    kind,
    teleports,
    ...fromValues(values),
  });
  return { room: fromValues(room), entities: entities.map(entityOf) };
}
