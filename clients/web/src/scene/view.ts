// Shows a C++ record as an object, and updates it without allocating.
//
// JavaScript engines overwrite a fractional number in place only where the code names the member, as in
// `vector.x = ...`; under a computed key they box a new one each time. So vectors are plain data, while a
// property that is a single number is an enumerable getter over an array.
//
// Everything else that changes is a getter too. So the object is never written to, and goes on working when a
// framework's store freezes it, or caches its members behind a proxy.

import { componentsOf, isBlob, type Kind, keyOf, type Property, typeOf } from "../schema/schema.js";
import { type Coder, coderOf, joinInt64, type Members } from "../schema/values.js";
import type { OutputTape } from "../wasm/tape.js";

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
const numbersKey = Symbol("numbers");
/** Named as Vue's `markRaw`, so that an entity keeps its identity in a `ref` without growing by a member. */
const slotsKey = "__v_skip";

/** The blobs by index, and the count of teleports. Not an array, which MobX would copy. */
class Slots {
  [index: number]: unknown;
  teleports = 0;
}

type Accessor = PropertyDescriptor & ThisType<{ [numbersKey]: Float64Array; [slotsKey]: Slots }>;

function createAccessor(property: Property, index: number): Accessor {
  const { type, shape, values } = property;
  if (isBlob(property))
    return {
      get() {
        return this[slotsKey][index];
      },
      set(value) {
        this[slotsKey][index] = value;
      },
    };
  if (values)
    return {
      get() {
        return values[this[numbersKey][index] as number];
      },
    };
  if (shape)
    return {
      get() {
        return joinInt64(this[numbersKey][index] as number, this[numbersKey][index + 1] as number);
      },
    };
  if (type === "boolean")
    return {
      get() {
        return this[numbersKey][index] !== 0;
      },
    };
  return {
    get() {
      return this[numbersKey][index];
    },
  };
}

// One accessor is shared for each index and type: objects with different getters would not share a hidden class,
// and would be slow.
const accessors = new Map<string, Accessor>();
const visible = { enumerable: true, configurable: true };

function accessorOf(property: Property, index: number): Accessor {
  const name = `${index} ${isBlob(property)} ${typeOf(property)} ${property.values}`;
  const accessor = accessors.get(name) ?? { ...createAccessor(property, index), ...visible };
  accessors.set(name, accessor);
  return accessor;
}

/** An entity's `teleports`. */
export const teleports: Accessor = {
  get() {
    return this[slotsKey].teleports;
  },
  set(count) {
    this[slotsKey].teleports = count;
  },
  ...visible,
};

type Vector = Vec2 | Vec3 | Quaternion;

/** One member of a view's object, or of a struct within it. */
interface Member {
  key: string;
  /** Which object has the member: 0 for the view's own, and then each struct in order. */
  holder: number;
  /** Exactly one of these three is set. */
  accessor?: Accessor;
  Vector?: new () => Vector;
  isStruct?: true;
}

/** What the views of one kind share. */
export class Layout {
  /** Each struct comes before its fields. */
  readonly members: Member[] = [];
  readonly blobs: Coder[] = [];
  /** For each single number and each vector, in the record's order: the vector's index among the members. */
  readonly places: (number | undefined)[] = [];
  /** How many numbers a record has. */
  width = 0;
  #holders = 0;

  constructor(readonly kind: Kind) {
    this.#add(kind.properties, 0);
  }

  #add(properties: readonly Property[], holder: number): void {
    for (const property of properties) {
      const member: Member = { key: keyOf(property, holder > 0), holder };
      const index = this.members.push(member) - 1;
      const Vector = vectorsByWidth[componentsOf(property).length];
      if (property.shape === "struct") {
        member.isStruct = true;
        this.#add(property.fields ?? [], ++this.#holders);
      } else if (isBlob(property)) {
        member.accessor = accessorOf(property, this.blobs.length);
        this.blobs.push(coderOf(property));
      } else if (Vector) {
        member.Vector = Vector;
        this.places.push(index);
        this.width += componentsOf(property).length;
      } else {
        member.accessor = accessorOf(property, this.places.length);
        const { width } = coderOf(property);
        this.places.length += width;
        this.width += width;
      }
    }
  }
}

export class View<T extends object = object> {
  /** `numbers` and `vectors` are indexed like the layout's `places`. Each place is used in one of the two. */
  readonly numbers: Float64Array;
  readonly vectors: (Vector | undefined)[];
  /** Its index in a `ColumnTable`, or -1. */
  row = -1;
  readonly #slots = new Slots();

  /** Adds the layout's properties to `object`. */
  constructor(
    readonly layout: Layout,
    readonly object: T,
  ) {
    this.numbers = new Float64Array(layout.places.length);
    const holders = [this.#adopt(object)];
    const values = layout.members.map((member) => this.#define(member, holders));
    this.vectors = Array.from(layout.places, (index) =>
      index === undefined ? undefined : (values[index] as Vector),
    );
  }

  /** A view of the same object, or of `spare` if that is frozen, with another layout's properties in place of this one's. */
  reshape(layout: Layout, spare: T): View<T> {
    const object = Object.isExtensible(this.object) ? this.object : spare;
    for (const { key, holder } of this.layout.members) if (holder === 0) delete (object as Members)[key];
    const view = new View(layout, object);
    view.#slots.teleports = this.#slots.teleports;
    return view;
  }

  /** Takes a record's numbers from every `stride`th cell. For many views at once, a `NumberReader` is faster. */
  load(cells: Float64Array, start: number, stride: number): void {
    for (let place = 0, at = start; place < this.vectors.length; place++, at += stride) {
      const vector = this.vectors[place];
      if (!vector) {
        this.numbers[place] = cells[at] as number;
        continue;
      }
      vector.x = cells[at] as number;
      at += stride;
      vector.y = cells[at] as number;
      if (!("z" in vector)) continue;
      at += stride;
      vector.z = cells[at] as number;
      if (!("w" in vector)) continue;
      at += stride;
      vector.w = cells[at] as number;
    }
  }

  readNumbers(tape: OutputTape): void {
    this.load(tape.cells, tape.skip(this.layout.width), 1);
  }

  readTeleports(tape: OutputTape): void {
    this.#slots.teleports = tape.number();
  }

  /** Reads the blobs that have changed. */
  readBlobs(tape: OutputTape): void {
    const { blobs } = this.layout;
    for (let index = 0; index < blobs.length; index++) {
      if (tape.boolean()) this.#slots[index] = (blobs[index] as Coder).read(tape, 0);
    }
  }

  #adopt(holder: object): object {
    Object.defineProperty(holder, numbersKey, { value: this.numbers, configurable: true });
    return Object.defineProperty(holder, slotsKey, { value: this.#slots, configurable: true });
  }

  /** `holders` has `object`, and then its structs. Returns the member's value, if it is a vector or a struct. */
  #define({ key, holder, accessor, Vector, isStruct }: Member, holders: object[]): object | undefined {
    const value = isStruct ? this.#adopt({}) : Vector && new Vector();
    if (isStruct) holders.push(value as object);
    Object.defineProperty(holders[holder], key, accessor ?? { value, enumerable: true, configurable: true });
    return value;
  }
}

/** Values of one type, and the offset of each in the scene's numbers. */
class Targets<T> {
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
  readonly #singles = new Targets<Float64Array>();
  /** Where in its array each single number goes. */
  readonly #places: number[] = [];
  readonly #vec2s = new Targets<Vec2>();
  readonly #vec3s = new Targets<Vec3>();
  readonly #quaternions = new Targets<Quaternion>();
  #length = 0;

  /** The views are in the order of their numbers. Those that are in a table are passed over. */
  constructor(views: readonly View[]) {
    for (const { numbers, vectors, row, layout } of views) {
      if (row >= 0) this.#length += layout.width;
      for (let place = 0; row < 0 && place < vectors.length; place++)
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
