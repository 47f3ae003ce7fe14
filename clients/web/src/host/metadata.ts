import * as check from "../checks.js";
import { checkName, checkSize, limits } from "./limits.js";
import type { Outbox } from "./outbox.js";

type Texts = Readonly<Record<string, string>>;

/** A room's metadata. The server is told what changes. */
export class Metadata {
  readonly #outbox: Outbox;
  #values: Texts = Object.freeze({});

  constructor(outbox: Outbox) {
    this.#outbox = outbox;
  }

  get values(): Texts {
    return this.#values;
  }

  /** Throws, and changes nothing, if a value is unfit or the result would pass a limit. */
  set(given: unknown): void {
    const merged = new Map(Object.entries(this.#values));
    const changes: [string, string][] = [];
    for (const [name, unchecked] of Object.entries(check.object(given, "the metadata"))) {
      const value = check.text(unchecked, `the metadata's ${checkName(name, "a name in the metadata")}`);
      if (value !== (merged.get(name) ?? "")) changes.push([name, value]);
      value === "" ? merged.delete(name) : merged.set(name, value);
    }
    if (changes.length === 0) return;
    checkSize("the metadata", merged.size, "values", limits.metadata);
    checkSize("the metadata", Buffer.byteLength([...merged].flat().join("")), "bytes", limits.metadataBytes);
    this.#values = Object.freeze(Object.fromEntries(merged));
    this.#outbox.add({ metadata: Object.fromEntries(changes) });
  }

  restore(saved: Texts): void {
    this.#values = Object.freeze(saved);
  }
}
