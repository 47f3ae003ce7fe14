// The values of one kind as a plain object, and as a Record on the wire.

import { create } from "@bufbuild/protobuf";
import * as check from "../checks.js";
import { RecordSchema, type Record as WireRecord } from "../generated/tickwire/v1/host_pb.js";
import type { Members } from "../record.js";
import { componentsOf, isBlob, type Kind, keyOf, type Property, type Schema } from "../schema.js";
import { blobOf, readBlob } from "./blobs.js";

interface Slot {
  readonly property: Property;
  readonly key: string;
  readonly components: readonly string[];
}

function zeroOf({ property, components }: Slot): unknown {
  if (property.list) return [];
  if (components.length > 0)
    return Object.fromEntries(components.map((name) => [name, Number(name === "w")]));
  if (property.type === "string") return "";
  if (property.type === "bytes") return new Uint8Array();
  return property.type === "boolean" ? false : 0;
}

/** A vector may be of any class, such as one from three.js, and is copied to a plain object. */
function copyOf(value: unknown, components: readonly string[]): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (value instanceof Uint8Array) return new Uint8Array(value);
  if (Array.isArray(value)) return value.map((item) => copyOf(item, components));
  const vector: Members = {};
  for (const name of components) vector[name] = (value as Members)[name];
  return vector;
}

function writeNumbers(numbers: number[], { property, key, components }: Slot, value: unknown): void {
  if (property.type === "boolean") {
    numbers.push(Number(check.boolean(value, key)));
  } else if (property.type === "integer") {
    check.expect(Number.isSafeInteger(value), key, "an integer", value);
    numbers.push(value as number);
  } else if (components.length === 0) {
    numbers.push(check.finite(value, key));
  } else {
    const vector = check.object(value, key);
    for (const name of components) numbers.push(check.finite(vector[name], `${key}.${name}`));
  }
}

export class Layout {
  readonly name: string;
  readonly slots: readonly Slot[];
  readonly #keys: readonly string[];

  /** `index` is the kind's place in the schema. */
  constructor(
    kind: Kind,
    readonly index = 0,
  ) {
    this.name = kind.name;
    this.slots = kind.properties.map((each) => ({
      property: each,
      key: keyOf(each),
      components: componentsOf(each),
    }));
    this.#keys = this.slots.map(({ key }) => key);
  }

  /** Copies the given values onto `target`, and makes the other properties zero or empty. */
  fill<T extends object>(target: T, values: object): T & Members {
    check.onlyKeys(values, this.#keys, this.name);
    return this.copy(target, values as Members);
  }

  /** Like `fill`, but ignores keys of `source` that are not properties. */
  copy<T extends object>(target: T, source: Members): T & Members {
    for (const slot of this.slots) {
      const value = Object.hasOwn(source, slot.key) ? source[slot.key] : undefined;
      (target as Members)[slot.key] = value === undefined ? zeroOf(slot) : copyOf(value, slot.components);
    }
    return target as T & Members;
  }

  /** Throws a TypeError for an invalid value. The message names `holder` and the property. */
  write(values: Members, holder: string): WireRecord {
    const record = create(RecordSchema);
    try {
      for (const slot of this.slots) {
        if (isBlob(slot.property)) record.blobs.push(blobOf(slot.property, values[slot.key], slot.key));
        else writeNumbers(record.numbers, slot, values[slot.key]);
      }
    } catch (error) {
      throw new TypeError(`${holder}: ${(error as Error).message}`);
    }
    return record;
  }

  read(record: WireRecord | undefined): Members {
    const numbers = (record?.numbers ?? []).values();
    const blobs = (record?.blobs ?? []).values();
    const nextNumber = () => numbers.next().value ?? 0;
    const readValue = ({ property, components }: Slot) => {
      if (isBlob(property)) return readBlob(property, blobs.next().value);
      if (components.length > 0) return Object.fromEntries(components.map((name) => [name, nextNumber()]));
      return property.type === "boolean" ? nextNumber() !== 0 : nextNumber();
    };
    return Object.fromEntries(this.slots.map((slot) => [slot.key, readValue(slot)]));
  }
}

export interface Layouts {
  readonly entities: readonly Layout[];
  readonly room: Layout;
  readonly input: Layout;
  readonly events: readonly Layout[];
}

export function layoutsOf({ entities, room, input, events }: Schema): Layouts {
  const each = (kinds: readonly Kind[]) => kinds.map((kind, index) => new Layout(kind, index));
  return { entities: each(entities), room: new Layout(room), input: new Layout(input), events: each(events) };
}

export function layoutNamed(name: unknown, layouts: readonly Layout[], category: string): Layout {
  const layout = layouts.find((each) => each.name === name);
  if (layout) return layout;
  const known = layouts.map((each) => each.name).join(", ") || "none";
  throw new TypeError(`the schema has no kind of ${category} ${check.describe(name)}; it has ${known}`);
}
