// Shows a C++ record as an object, and updates it without allocating.
//
// JavaScript engines overwrite a fractional number in place only where the code names the member, as in
// `vector.x = ...`; under a computed key they box a new one each time. So vectors are plain data, while a
// property that is a single number is an enumerable getter over an array.

import { readBlob } from "./record.js";
import { componentsOf, isBlob, type Kind, keyOf, type Property } from "./schema.js";
import type { OutputTape } from "./tape.js";

// Classes, because object literals share their hidden class with other code, which could deoptimize it by
// storing values that are not numbers.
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

// One getter is shared for each index: objects with different getters would not share a hidden class, and
// would be slow.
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

type Vector = Vec2 | Vec3 | Quaternion;

export class View<T extends object = object> {
  readonly #layout: Layout;
  /** `numbers` and `vectors` are indexed like the layout's `fixed`. Each property is in one of the two. */
  readonly numbers: Float64Array;
  readonly vectors: (Vector | undefined)[];

  /** Adds the layout's properties to `object`. */
  constructor(
    layout: Layout,
    readonly object: T,
  ) {
    this.#layout = layout;
    this.numbers = new Float64Array(layout.fixed.length);
    Object.defineProperty(object, storage, { value: this.numbers });
    this.vectors = layout.fixed.map(({ key, width, get }) => {
      const Vector = vectorsByWidth[width];
      const value = Vector && new Vector();
      Object.defineProperty(object, key, value ? { value, enumerable: true } : { get, enumerable: true });
      return value;
    });
  }

  /** Reads the blobs that have changed. */
  readBlobs(tape: OutputTape): void {
    const { blobs } = this.#layout;
    for (let index = 0; index < blobs.length; index++) {
      if (tape.boolean()) this.#readBlob(tape, blobs[index] as Property);
    }
  }

  #readBlob(tape: OutputTape, property: Property): void {
    const value = readBlob(tape, property);
    Object.defineProperty(this.object, keyOf(property), { value, enumerable: true, writable: true });
  }
}

/** Values of one type, and the offset of each in the scene's numbers. */
class Column<T> {
  readonly items: T[] = [];
  readonly starts: number[] = [];

  add(item: T, start: number): void {
    this.items.push(item);
    this.starts.push(start);
  }
}

/**
 * Copies the scene's numbers into the views. Each type of value has its own loop, so that no loop branches on
 * type.
 */
export class NumberReader {
  readonly #singles = new Column<Float64Array>();
  /** Where in its array each single number goes. */
  readonly #places: number[] = [];
  readonly #vec2s = new Column<Vec2>();
  readonly #vec3s = new Column<Vec3>();
  readonly #quaternions = new Column<Quaternion>();
  #length = 0;

  constructor(views: readonly View[]) {
    for (const { numbers, vectors } of views) {
      for (let place = 0; place < vectors.length; place++)
        this.#length += this.#add(numbers, place, vectors[place]);
    }
  }

  read(tape: OutputTape): void {
    this.#readSingles(tape);
    this.#readVec2s(tape);
    this.#readVec3s(tape);
    this.#readQuaternions(tape);
    tape.position += this.#length;
  }

  /** Returns how many numbers the property takes. */
  #add(numbers: Float64Array, place: number, vector: Vector | undefined): number {
    if (vector instanceof Quaternion) {
      this.#quaternions.add(vector, this.#length);
      return 4;
    }
    if (vector instanceof Vec3) {
      this.#vec3s.add(vector, this.#length);
      return 3;
    }
    if (vector) {
      this.#vec2s.add(vector, this.#length);
      return 2;
    }
    this.#singles.add(numbers, this.#length);
    this.#places.push(place);
    return 1;
  }

  #readSingles({ cells, position }: OutputTape): void {
    const { items, starts } = this.#singles;
    const places = this.#places;
    for (let index = 0; index < items.length; index++) {
      const at = position + (starts[index] as number);
      (items[index] as Float64Array)[places[index] as number] = cells[at] as number;
    }
  }

  #readVec2s({ cells, position }: OutputTape): void {
    const { items, starts } = this.#vec2s;
    for (let index = 0; index < items.length; index++) {
      const vector = items[index] as Vec2;
      const at = position + (starts[index] as number);
      vector.x = cells[at] as number;
      vector.y = cells[at + 1] as number;
    }
  }

  #readVec3s({ cells, position }: OutputTape): void {
    const { items, starts } = this.#vec3s;
    for (let index = 0; index < items.length; index++) {
      const vector = items[index] as Vec3;
      const at = position + (starts[index] as number);
      vector.x = cells[at] as number;
      vector.y = cells[at + 1] as number;
      vector.z = cells[at + 2] as number;
    }
  }

  #readQuaternions({ cells, position }: OutputTape): void {
    const { items, starts } = this.#quaternions;
    for (let index = 0; index < items.length; index++) {
      const vector = items[index] as Quaternion;
      const at = position + (starts[index] as number);
      vector.x = cells[at] as number;
      vector.y = cells[at + 1] as number;
      vector.z = cells[at + 2] as number;
      vector.w = cells[at + 3] as number;
    }
  }
}
