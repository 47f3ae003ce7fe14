import assert from "node:assert/strict";
import { test } from "node:test";
import { ScalarType } from "@bufbuild/protobuf";
import { ClientMessage, ServerMessage } from "../../../clients/web/dist/messages.js";
import { decode } from "../../../clients/web/dist/protobuf.js";
import { ClientMessageSchema, ServerMessageSchema } from "../../support/protocol.mjs";
import { encode } from "./fake_server.mjs";

const unused = ["plainStates", "state"];

/** A generated descriptor, spelled as src/messages.ts does. */
function tableOf(descriptor) {
  const scalar = (type) => ScalarType[type].toLowerCase();
  const typeOf = (field) => {
    if (field.fieldKind === "map")
      return { key: [1, scalar(field.mapKey)], value: [2, scalar(field.scalar)] };
    if (field.message) return tableOf(field.message);
    return field.enum ? "uint32" : scalar(field.scalar);
  };
  const labelOf = ({ fieldKind }) => (["list", "map"].includes(fieldKind) ? ["repeated"] : []);
  const used = descriptor.fields.filter(({ localName }) => !unused.includes(localName));
  return Object.fromEntries(
    used.map((field) => [field.localName, [field.number, typeOf(field), ...labelOf(field)]]),
  );
}

test("the tables of fields are those of the .proto files", () => {
  assert.deepEqual(ClientMessage, tableOf(ClientMessageSchema));
  assert.deepEqual(ServerMessage, tableOf(ServerMessageSchema));
});

test("messages that are joined end to end are merged", () => {
  const parts = [
    { frame: 2n ** 40n, events: [{ values: { numbers: [-3n, 0n] } }] },
    { events: [{ kind: 1 }], personal: { owned: [{ numbers: [0.1] }] } },
  ];
  const bytes = Buffer.concat(parts.map((part) => encode("snapshot", part)));
  assert.deepEqual(decode(ServerMessage, bytes).snapshot, {
    ...parts[1],
    frame: 2 ** 40,
    events: [{ values: { numbers: [-3, 0] } }, { kind: 1 }],
  });
});

test("a message that is cut short anywhere is refused", () => {
  const bytes = encode("snapshot", { frame: 300n, checksum: 7, chunks: [Uint8Array.of(1, 2, 3)] });
  for (let length = 1; length < bytes.length; length++) {
    assert.throws(() => decode(ServerMessage, bytes.slice(0, length)), `${length} bytes`);
  }
});
