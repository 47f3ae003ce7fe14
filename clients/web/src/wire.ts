// Maps protobuf messages to and from the structs of clients/core/wire/messages.hpp, in the order of wasm/fields.hpp.

import * as proto from "./messages.js";
import { decode, encode, type Message } from "./protobuf.js";
import { BlobForm, type Kind, types, writeSchema } from "./schema.js";
import type { InputTape, OutputTape } from "./tape.js";

/** One without a body stands for bytes that are unreadable. */
type Incoming = Message<typeof proto.ServerMessage>;

/** The alternatives of `wire::ServerMessage`, by index. */
const Body = { unreadable: 0, welcome: 1, snapshot: 2, pong: 3 } as const;

const noBytes = /* @__PURE__ */ new Uint8Array();

/** Undefined for a message of a later version, which is to be dropped. Text frames are unreadable. */
export function parseServerMessage(data: Uint8Array | string): Incoming | undefined {
  if (typeof data === "string") return {};
  try {
    const message = decode(proto.ServerMessage, data);
    return Object.keys(message).length > 0 ? message : undefined;
  } catch {
    return {};
  }
}

/** A type of a later version has no name here, and C++ refuses it. It also fills in what is undefined. */
function kindOf({ name = "", properties = [] }: Message<typeof proto.Kind>): Kind {
  const named = properties.map((each) => ({ name: "", ...each, type: types[(each.type ?? 0) - 1] }));
  return { name, properties: named } as Kind;
}

function writeWelcome(tape: InputTape, welcome: Message<typeof proto.Welcome>): void {
  tape.text(welcome.room ?? "");
  const { entities = [], room, input, events = [], view } = welcome.schema ?? {};
  writeSchema(tape, {
    entities: entities.map(kindOf),
    room: kindOf({ properties: room }),
    input: kindOf({ properties: input }),
    events: events.map(kindOf),
    view: view && { radius: 0, position: "", zUp: false, ...view },
  });
  tape.number(welcome.tickRate ?? 0);
  tape.number(welcome.sendEvery ?? 0);
  tape.number(welcome.player);
  tape.number(welcome.epoch);
  tape.bytes(welcome.resumeToken ?? noBytes);
  tape.number(welcome.lastEvent);
  tape.number(welcome.eventsLost);
  tape.number(welcome.restarted);
}

function writeNumbers(tape: InputTape, numbers: number[] = []): void {
  // On a tape NaN would become 0, while C++ refuses an infinity.
  tape.list(numbers, (number) => tape.number(Number.isNaN(number) ? Infinity : number));
}

function writeBlob(tape: InputTape, { data = noBytes, integers, strings }: Message<typeof proto.Blob>): void {
  if (integers) {
    tape.number(BlobForm.integers);
    writeNumbers(tape, integers.items);
  } else if (strings) {
    tape.number(BlobForm.strings);
    tape.list(strings.items ?? [], (item) => tape.bytes(item));
  } else {
    tape.number(BlobForm.data);
    tape.bytes(data);
  }
}

function writeValues(tape: InputTape, { numbers, blobs = [] }: Message<typeof proto.Values> = {}): void {
  writeNumbers(tape, numbers);
  tape.list(blobs, (blob) => writeBlob(tape, blob));
}

function writePersonal(tape: InputTape, personal: Message<typeof proto.Personal> = {}): void {
  tape.number(personal.avatar);
  tape.number(personal.lastInput);
  tape.number(personal.spareInputs);
  tape.number(personal.lastEventHandled);
  tape.list(personal.owned ?? [], (owned) => {
    tape.number(owned.id);
    writeValues(tape, owned);
  });
}

function writeSnapshot(tape: InputTape, snapshot: Message<typeof proto.Snapshot>): void {
  tape.number(snapshot.frame);
  tape.list(snapshot.chunks ?? [], (chunk) => tape.bytes(chunk));
  tape.number(snapshot.checksum);
  writePersonal(tape, snapshot.personal);
  tape.list(snapshot.events ?? [], (event) => {
    tape.number(event.kind);
    writeValues(tape, event.values);
    tape.number(event.frame);
  });
  tape.number(snapshot.lastEvent);
  tape.number(snapshot.baseAge);
}

export function writeServerMessage(tape: InputTape, { welcome, snapshot, pong }: Incoming): void {
  if (welcome) {
    tape.number(Body.welcome);
    writeWelcome(tape, welcome);
  } else if (snapshot) {
    tape.number(Body.snapshot);
    writeSnapshot(tape, snapshot);
  } else if (pong) {
    tape.number(Body.pong);
    tape.number(pong.ping);
  } else {
    tape.number(Body.unreadable);
  }
}

function readNumbers(tape: OutputTape): number[] {
  return tape.list(() => tape.number());
}

function readBlob(tape: OutputTape): Message<typeof proto.Blob> {
  switch (tape.number()) {
    case BlobForm.data:
      return { data: tape.bytes() };
    case BlobForm.integers:
      return { integers: { items: readNumbers(tape) } };
    default:
      return { strings: { items: tape.list(() => tape.bytes()) } };
  }
}

function readValues(tape: OutputTape): Message<typeof proto.Values> {
  return { numbers: readNumbers(tape), blobs: tape.list(() => readBlob(tape)) };
}

function readJoin(tape: OutputTape): Message<typeof proto.Join> {
  return {
    protocolVersion: tape.number(),
    game: tape.text(),
    room: tape.text(),
    spectator: tape.boolean(),
    options: tape.list(() => ({ key: tape.text(), value: tape.text() })),
    resume: tape.boolean()
      ? { token: tape.bytes(), epoch: tape.number(), lastEvent: tape.number(), attempt: tape.number() }
      : undefined,
    token: tape.text(),
  };
}

/** Items with consecutive numbers. An empty run is left out of the message. */
function readRun<T>(tape: OutputTape, readItem: () => T): { first: number; items: T[] } | undefined {
  const run = { first: tape.number(), items: tape.list(readItem) };
  return run.items.length > 0 ? run : undefined;
}

function readUpdate(tape: OutputTape): Message<typeof proto.Update> {
  return {
    snapshotsReceived: tape.number(),
    wantsKeyframe: tape.boolean(),
    inputs: readRun(tape, () => ({ values: readValues(tape), seen: tape.number() })),
    ping: tape.number(),
    events: readRun(tape, () => ({ kind: tape.number(), values: readValues(tape), frame: tape.number() })),
    laterWelcomes: tape.number(),
    camera: readNumbers(tape),
  };
}

export function readClientMessage(tape: OutputTape): Uint8Array {
  return encode(
    proto.ClientMessage,
    tape.number() === 0 ? { join: readJoin(tape) } : { update: readUpdate(tape) },
  );
}
