// Maps protobuf messages to and from the structs of clients/core/messages.hpp, in the order of wasm/fields.hpp.

import { create, fromBinary, type MessageInitShape, toBinary } from "@bufbuild/protobuf";
import {
  ClientMessageSchema,
  type ServerMessage,
  ServerMessageSchema,
  type Snapshot,
  type Welcome,
} from "./generated/tickwire/v1/client_pb.js";
import type { Property } from "./generated/tickwire/v1/schema_pb.js";
import type { Blob, BlobSchema, Personal, ValuesSchema } from "./generated/tickwire/v1/state_pb.js";
import { BlobForm, type Kind, types, writeSchema } from "./schema.js";
import type { InputTape, OutputTape } from "./tape.js";

export type Incoming = Exclude<ServerMessage["body"], { case: undefined }> | { case: "unreadable" };
type Outgoing = MessageInitShape<typeof ClientMessageSchema>["body"];

/** The alternatives of `wire::ServerMessage`, in order. */
const incomingCases: Incoming["case"][] = ["unreadable", "welcome", "snapshot", "pong"];

/** Undefined for a message of a later version, which is to be dropped. Text frames are unreadable. */
export function parseServerMessage(data: Uint8Array | string): Incoming | undefined {
  if (typeof data === "string") return { case: "unreadable" };
  try {
    const { body } = fromBinary(ServerMessageSchema, data, { readUnknownFields: false });
    return body.case === undefined ? undefined : body;
  } catch {
    return { case: "unreadable" };
  }
}

/** A type of a later version has no name here, and C++ refuses it. */
function kindOf({
  name = "",
  properties = [],
}: {
  name?: string;
  properties?: Property[] | undefined;
}): Kind {
  return { name, properties: properties.map((each) => ({ ...each, type: types[each.type - 1] })) } as Kind;
}

function writeWelcome(tape: InputTape, welcome: Welcome): void {
  tape.text(welcome.room);
  const { entities = [], room, input, events = [] } = welcome.schema ?? {};
  writeSchema(tape, {
    entities: entities.map(kindOf),
    room: kindOf({ properties: room }),
    input: kindOf({ properties: input }),
    events: events.map(kindOf),
  });
  tape.number(welcome.tickRate);
  tape.number(welcome.sendEvery);
  tape.number(welcome.player);
  tape.number(welcome.epoch);
  tape.bytes(welcome.resumeToken);
  tape.number(welcome.lastEvent);
  tape.number(welcome.eventsLost);
}

function writeNumbers(tape: InputTape, numbers: readonly (number | bigint)[] = []): void {
  tape.list(numbers, (number) => tape.number(number));
}

function writeBlobs(tape: InputTape, blobs: readonly Blob[] = []): void {
  tape.list(blobs, ({ value: blob }) => {
    tape.number(BlobForm[blob.case ?? "data"]);
    if (blob.case === "integers") writeNumbers(tape, blob.value.items);
    else if (blob.case === "strings") tape.list(blob.value.items, (item) => tape.bytes(item));
    else tape.bytes(blob.value ?? new Uint8Array());
  });
}

function writePersonal(tape: InputTape, personal: Personal | undefined): void {
  tape.number(personal?.avatar);
  tape.number(personal?.lastInput);
  tape.number(personal?.spareInputs);
  tape.number(personal?.lastEventHandled);
  tape.list(personal?.owned ?? [], ({ id, numbers, blobs }) => {
    tape.number(id);
    // On a tape NaN would become 0, while C++ refuses an infinity.
    writeNumbers(
      tape,
      numbers.map((number) => (Number.isNaN(number) ? Infinity : number)),
    );
    writeBlobs(tape, blobs);
  });
}

function writeSnapshot(tape: InputTape, snapshot: Snapshot): void {
  tape.number(snapshot.frame);
  tape.list(snapshot.chunks, (chunk) => {
    tape.number(chunk.id);
    tape.number(chunk.baseAge);
    tape.bytes(chunk.data);
  });
  tape.number(snapshot.checksum);
  writePersonal(tape, snapshot.personal);
  tape.list(snapshot.events, ({ kind, values, frame }) => {
    tape.number(kind);
    writeNumbers(tape, values?.numbers);
    writeBlobs(tape, values?.blobs);
    tape.number(frame);
  });
  tape.number(snapshot.lastEvent);
}

export function writeServerMessage(tape: InputTape, message: Incoming): void {
  tape.number(incomingCases.indexOf(message.case));
  if (message.case === "welcome") writeWelcome(tape, message.value);
  if (message.case === "snapshot") writeSnapshot(tape, message.value);
  if (message.case === "pong") tape.number(message.value.ping);
}

function readInteger(tape: OutputTape): bigint {
  return BigInt(tape.number());
}

function readIntegers(tape: OutputTape): bigint[] {
  return tape.list(() => readInteger(tape));
}

function readBlob(tape: OutputTape): MessageInitShape<typeof BlobSchema> {
  switch (tape.number()) {
    case BlobForm.data:
      return { value: { case: "data", value: tape.bytes() } };
    case BlobForm.integers:
      return { value: { case: "integers", value: { items: readIntegers(tape) } } };
    default:
      return { value: { case: "strings", value: { items: tape.list(() => tape.bytes()) } } };
  }
}

function readValues(tape: OutputTape): MessageInitShape<typeof ValuesSchema> {
  return { numbers: readIntegers(tape), blobs: tape.list(() => readBlob(tape)) };
}

function readJoin(tape: OutputTape): Outgoing {
  const value = {
    protocolVersion: tape.number(),
    game: tape.text(),
    room: tape.text(),
    spectator: tape.boolean(),
    options: Object.fromEntries(tape.list(() => [tape.text(), tape.text()])),
    ...(tape.boolean() && {
      resume: { token: tape.bytes(), epoch: readInteger(tape), lastEvent: readInteger(tape) },
    }),
  };
  return { case: "join", value };
}

/** Items with consecutive numbers. An empty run is left out of the message. */
function readRun<T>(tape: OutputTape, readItem: () => T): { first: bigint; items: T[] } | undefined {
  const run = { first: readInteger(tape), items: tape.list(readItem) };
  return run.items.length > 0 ? run : undefined;
}

function readUpdate(tape: OutputTape): Outgoing {
  const value = {
    snapshotsReceived: readInteger(tape),
    wantsKeyframe: tape.boolean(),
    inputs: readRun(tape, () => ({ values: readValues(tape), seen: readInteger(tape) })),
    ping: tape.number(),
    events: readRun(tape, () => ({
      kind: tape.number(),
      values: readValues(tape),
      frame: readInteger(tape),
    })),
  };
  return { case: "update", value } as Outgoing;
}

export function readClientMessage(tape: OutputTape): Uint8Array {
  const body = tape.number() === 0 ? readJoin(tape) : readUpdate(tape);
  return toBinary(ClientMessageSchema, create(ClientMessageSchema, { body }));
}
