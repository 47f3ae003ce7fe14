// Whole records as plain objects.

import type { InputTape, OutputTape } from "../wasm/tape.js";
import type { Kind } from "./schema.js";
import { type Members, MembersCoder } from "./values.js";

export type { Members };

const recordCoders = new WeakMap<Kind, MembersCoder>();

export function recordCoderOf(kind: Kind): MembersCoder {
  let coder = recordCoders.get(kind);
  if (!coder) {
    coder = new MembersCoder(kind.properties, false);
    recordCoders.set(kind, coder);
  }
  return coder;
}

export function writeRecord(tape: InputTape, kind: Kind, record: Members): void {
  const coder = recordCoderOf(kind);
  coder.write(tape, tape.extend(coder.width), record, "");
}

/** Sets the kind's properties on `record`, each to a fresh value. */
export function readRecord(tape: OutputTape, kind: Kind, record: Members): Members {
  const coder = recordCoderOf(kind);
  return coder.read(tape, tape.skip(coder.width), record);
}
