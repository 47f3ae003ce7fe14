// How each type of value crosses a tape. A record is all its numbers and then all its blobs, so a value's numbers
// have a fixed place, `at`, while its blobs follow in order from the tape's position.

import * as check from "../checks.js";
import type { InputTape, OutputTape } from "../wasm/tape.js";
import type { Quaternion } from "./game.js";
import { BlobForm, componentsOf, keyOf, type Property, type Type, typeOf } from "./schema.js";

export type Members = Record<string, unknown>;

export interface Coder {
  /** How many numbers the value takes. */
  readonly width: number;
  /** Returns a fresh value. */
  read(tape: OutputTape, at: number): unknown;
  /** Throws a TypeError that names `what` if the value is unfit. */
  write(tape: InputTape, at: number, value: unknown, what: string): void;
}

export function joinInt64(high: number, low: number): bigint {
  return (BigInt(high) << 32n) + BigInt(low);
}

function checkInteger(value: unknown, what: string): number {
  if (Number.isSafeInteger(value)) return value as number;
  const isWide = Number.isInteger(value) || typeof value === "bigint";
  check.expect(
    false,
    what,
    isWide ? 'a number within 2^53 - 1 of 0, or else declared "int64"' : "an integer",
    value,
  );
}

function single(
  fromNumber: (number: number) => unknown,
  toNumber: (value: unknown, what: string) => number | boolean,
): Coder {
  return {
    width: 1,
    read: (tape, at) => fromNumber(tape.numberAt(at)),
    write: (tape, at, value, what) => tape.numberAt(at, toNumber(value, what)),
  };
}

function vector(property: Property): Coder {
  const components = componentsOf(property);
  const width = components.length;
  return {
    width,
    read(tape, at) {
      const [x, y] = [tape.numberAt(at), tape.numberAt(at + 1)];
      if (width === 2) return { x, y };
      const z = tape.numberAt(at + 2);
      return width === 3 ? { x, y, z } : { x, y, z, w: tape.numberAt(at + 3) };
    },
    write(tape, at, value, what) {
      // Members that are named in the code are read many times faster than those under a computed key.
      const { x, y, z, w } = check.object(value, what) as unknown as Quaternion;
      for (let index = 0; index < width; index++) {
        const number = index === 0 ? x : index === 1 ? y : index === 2 ? z : w;
        if (!Number.isFinite(number)) check.finite(number, `${what}.${components[index]}`);
        tape.numberAt(at + index, number);
      }
    },
  };
}

const int64: Coder = {
  width: 2,
  read: (tape, at) => joinInt64(tape.numberAt(at), tape.numberAt(at + 1)),
  write(tape, at, value, what) {
    check.expect(
      typeof value === "bigint" && BigInt.asIntN(64, value) === value,
      what,
      "a bigint from -2^63 to 2^63 - 1",
      value,
    );
    tape.numberAt(at, Number(value >> 32n));
    tape.numberAt(at + 1, Number(BigInt.asUintN(32, value)));
  },
};

/** The content of a blob, after the number that says which form it has. */
interface Content {
  read(tape: OutputTape): unknown;
  write(tape: InputTape, value: unknown, what: string): void;
}

function blob(form: number, content: Content): Coder {
  return {
    width: 0,
    read(tape) {
      tape.number();
      return content.read(tape);
    },
    write(tape, _at, value, what) {
      tape.number(form);
      content.write(tape, value, what);
    },
  };
}

const text: Content = {
  read: (tape) => tape.text(),
  write: (tape, value, what) => tape.text(check.text(value, what)),
};

const bytes: Content = {
  read: (tape) => tape.bytes(),
  write(tape, value, what) {
    check.expect(value instanceof Uint8Array, what, "a Uint8Array", value);
    tape.bytes(value);
  },
};

/** A value on its own: its numbers, and then its blobs. */
function whole(coder: Coder): Content {
  return {
    read: (tape) => coder.read(tape, tape.skip(coder.width)),
    write: (tape, value, what) => coder.write(tape, tape.extend(coder.width), value, what),
  };
}

function list(form: number, item: Content, nameItem: (what: string, index: number) => string): Coder {
  return blob(form, {
    read: (tape) => tape.list(() => item.read(tape)),
    write(tape, value, what) {
      check.expect(Array.isArray(value), what, "an array", value);
      let index = 0;
      tape.list(value, (each) => item.write(tape, each, nameItem(what, index++)));
    },
  });
}

/** Makes strings compare as their UTF-8 does, where surrogate pairs come after all other characters. */
function rankOf(key: string): string {
  return key.replace(/[\ud800-\uffff]/g, (unit) => {
    const code = unit.charCodeAt(0);
    return String.fromCharCode(code < 0xe000 ? code + 0x2000 : code - 0x800);
  });
}

/** An entry is a record whose first blob is its key. */
function map(item: Coder): Coder {
  const key = blob(BlobForm.data, text);
  return blob(BlobForm.strings, {
    read(tape) {
      const entries = new Map<unknown, unknown>();
      for (let left = tape.number(); left > 0; left--) {
        const at = tape.skip(item.width);
        entries.set(key.read(tape, at), item.read(tape, at));
      }
      return entries;
    },
    write(tape, value, what) {
      check.expect(value instanceof Map, what, "a Map", value);
      const ranked = [...value.keys()].map((name) => [rankOf(check.text(name, `each key of ${what}`)), name]);
      ranked.sort((a, b) => (a[0] < b[0] ? -1 : 1));
      tape.list(ranked, ([, name]) => {
        const at = tape.extend(item.width);
        key.write(tape, at, name, what);
        item.write(tape, at, value.get(name), `${what}[${name}]`);
      });
    },
  });
}

/** The properties of a record, or the fields of a struct. */
export class MembersCoder implements Coder {
  width = 0;
  readonly members: { key: string; offset: number; coder: Coder }[];

  constructor(properties: readonly Property[], isStruct: boolean) {
    this.members = properties.map((property) => {
      const member = { key: keyOf(property, isStruct), offset: this.width, coder: coderOf(property) };
      this.width += member.coder.width;
      return member;
    });
  }

  read(tape: OutputTape, at: number, target: Members = {}): Members {
    for (const { key, offset, coder } of this.members) target[key] = coder.read(tape, at + offset);
    return target;
  }

  write(tape: InputTape, at: number, value: unknown, what: string): void {
    const source = check.object(value, what);
    for (const { key, offset, coder } of this.members)
      coder.write(tape, at + offset, source[key], what ? `${what}.${key}` : key);
  }
}

function itemOf({ fields }: Property): Coder {
  return coderOf(fields?.[0] as Property);
}

const coders: Record<Type, (property: Property) => Coder> = {
  scalar: () => single(Number, check.finite),
  vec2: vector,
  vec3: vector,
  angle: () => single(Number, check.finite),
  quaternion: vector,
  integer: () => single(Number, checkInteger),
  boolean: () => single(Boolean, check.boolean),
  string: () => blob(BlobForm.data, text),
  bytes: () => blob(BlobForm.data, bytes),
  int64: () => int64,
  enum: ({ values = [] }) =>
    single(
      (index) => values[index],
      (value, what) => values.indexOf(check.oneOf(value, values, what)),
    ),
  struct: ({ fields = [] }) => new MembersCoder(fields, true),
  list: (property) => list(BlobForm.strings, whole(itemOf(property)), (what, index) => `${what}[${index}]`),
  map: (property) => map(itemOf(property)),
};

export function coderOf(property: Property): Coder {
  const coder = coders[typeOf(property)](property);
  if (!property.list) return coder;
  const nameItem = (what: string) => `each item of ${what}`;
  if (coder.width > 0) return list(BlobForm.integers, whole(coder), nameItem);
  return list(BlobForm.strings, property.type === "string" ? text : bytes, nameItem);
}
