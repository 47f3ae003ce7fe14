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
import type { BlobSchema, ValuesSchema } from "./generated/tickwire/v1/state_pb.js";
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
}

function writeSnapshot(tape: InputTape, snapshot: Snapshot): void {
  tape.number(snapshot.frame);
  tape.list(snapshot.chunks, (chunk) => {
    tape.number(chunk.id);
    tape.number(chunk.baseAge);
    tape.bytes(chunk.data);
  });
  tape.number(snapshot.checksum);
  tape.number(snapshot.personal?.avatar);
  tape.number(snapshot.personal?.lastInput);
}

export function writeServerMessage(tape: InputTape, message: Incoming): void {
  tape.number(incomingCases.indexOf(message.case));
  if (message.case === "welcome") writeWelcome(tape, message.value);
  if (message.case === "snapshot") writeSnapshot(tape, message.value);
  if (message.case === "pong") tape.number(message.value.ping);
}

function readIntegers(tape: OutputTape): bigint[] {
  return tape.list(() => BigInt(tape.number()));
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
  };
  return { case: "join", value };
}

function readUpdate(tape: OutputTape): Outgoing {
  const update = {
    snapshotsReceived: BigInt(tape.number()),
    wantsKeyframe: tape.boolean(),
    inputs: { first: BigInt(tape.number()), items: tape.list(() => ({ values: readValues(tape) })) },
    ping: tape.number(),
  };
  return {
    case: "update",
    value: update.inputs.items.length > 0 ? update : { ...update, inputs: undefined },
  };
}

export function readClientMessage(tape: OutputTape): Uint8Array {
  const body = tape.number() === 0 ? readJoin(tape) : readUpdate(tape);
  return toBinary(ClientMessageSchema, create(ClientMessageSchema, { body }));
}
