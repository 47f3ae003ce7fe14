// Shows a C++ record as an object, and updates it without allocating.
//
// JavaScript engines overwrite a fractional number in place only where the code names the member, as in
// `vector.x = ...`; under a computed key they box a new one each time. So vectors are plain data, while a
// property that is a single number is an enumerable getter over an array.

import { readBlob } from "./record.js";
import { componentsOf, isBlob, type Kind, keyOf, type Property } from "./schema.js";
import type { OutputTape } from "./tape.js";

// Not literals, whose shape other code shares, and could spoil by storing something else than numbers.
class Vec2 {
  x = 0;
  y = 0;
}

class Vec3 {
  x = 0;
  y = 0;
  z = 0;
}

class Quaternion {
  x = 0;
  y = 0;
  z = 0;
  w = 1;
}

const vectorsByWidth = [undefined, undefined, Vec2, Vec3, Quaternion];
const storage = Symbol("numbers");

interface Stored {
  [storage]: Float64Array;
}

type Getter = (this: Stored) => unknown;

// Made once for each index: objects that differ only in their getters would lose their shape, and be slow.
const numberGetters: Getter[] = [];
const booleanGetters: Getter[] = [];

function getterOf({ type }: Property, index: number): Getter {
  if (type === "boolean") {
    booleanGetters[index] ??= function () {
      return this[storage][index] !== 0;
    };
    return booleanGetters[index];
  }
  numberGetters[index] ??= function () {
    return this[storage][index];
  };
  return numberGetters[index];
}

/** What the views of one kind share. */
export class Layout {
  readonly fixed: { key: string; width: number; get: Getter }[];
  readonly blobs: Property[];

  constructor(readonly kind: Kind) {
    this.blobs = kind.properties.filter(isBlob);
    this.fixed = kind.properties
      .filter((property) => !isBlob(property))
      .map((property, index) => ({
        key: keyOf(property),
        width: componentsOf(property).length || 1,
        get: getterOf(property, index),
      }));
  }
}

export class View<T extends object = object> {
  readonly #layout: Layout;
  /** These two are indexed like the layout's `fixed`. Each property is in one of them. */
  readonly #numbers: Float64Array;
  readonly #vectors: (Vec2 | undefined)[];

  /** Adds the layout's properties to `object`. */
  constructor(
    layout: Layout,
    readonly object: T,
  ) {
    this.#layout = layout;
    this.#numbers = new Float64Array(layout.fixed.length);
    Object.defineProperty(object, storage, { value: this.#numbers });
    this.#vectors = layout.fixed.map(({ key, width, get }) => {
      const Vector = vectorsByWidth[width];
      const value = Vector && new Vector();
      Object.defineProperty(object, key, value ? { value, enumerable: true } : { get, enumerable: true });
      return value;
    });
  }

  read(tape: OutputTape): void {
    this.#readNumbers(tape);
    const { blobs } = this.#layout;
    for (let index = 0; index < blobs.length; index++) {
      if (tape.boolean()) this.#readBlob(tape, blobs[index] as Property);
    }
  }

  #readBlob(tape: OutputTape, property: Property): void {
    const value = readBlob(tape, property);
    Object.defineProperty(this.object, keyOf(property), { value, enumerable: true, writable: true });
  }

  /** Each width has its own statements, so that each statement meets one shape. */
  #readNumbers(tape: OutputTape): void {
    const { cells } = tape;
    let at = tape.position;
    for (let index = 0; index < this.#vectors.length; index++) {
      const vector = this.#vectors[index];
      if (vector === undefined) {
        this.#numbers[index] = cells[at++] as number;
      } else if (vector instanceof Quaternion) {
        vector.x = cells[at++] as number;
        vector.y = cells[at++] as number;
        vector.z = cells[at++] as number;
        vector.w = cells[at++] as number;
      } else if (vector instanceof Vec3) {
        vector.x = cells[at++] as number;
        vector.y = cells[at++] as number;
        vector.z = cells[at++] as number;
      } else {
        vector.x = cells[at++] as number;
        vector.y = cells[at++] as number;
      }
    }
    tape.position = at;
  }
}
