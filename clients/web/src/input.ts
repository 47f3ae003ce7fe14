import * as check from "./checks.js";
import { recordCoderOf } from "./schema/record.js";
import type { Kind } from "./schema/schema.js";
import type { InputTape } from "./wasm/tape.js";

/** Writes the given properties of an input or an event, each as its index, its numbers and its blobs. */
export function writeChanges(tape: InputTape, kind: Kind, changes: object, what: string): void {
  const { members } = recordCoderOf(kind);
  const keys = members.map(({ key }) => key);
  check.onlyKeys(changes, keys, what);
  const given = Object.entries(changes).filter(([, value]) => value !== undefined);
  tape.list(given, ([key, value]) => {
    const index = keys.indexOf(key);
    const { coder } = members[index] as (typeof members)[number];
    tape.number(index);
    coder.write(tape, tape.extend(coder.width), value, `${what}.${key}`);
  });
}
