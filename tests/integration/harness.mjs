import assert from "node:assert/strict";
import { once } from "node:events";
import WebSocket from "ws";
import {
  ClientMessageSchema,
  create,
  fromBinary,
  ServerMessageSchema,
  toBinary,
} from "../support/protocol.mjs";
import { eventually, startServer } from "../support/server.mjs";

const encode = (kind, value) =>
  toBinary(ClientMessageSchema, create(ClientMessageSchema, { body: { case: kind, value } }));

export const joinMessage = (fields) =>
  encode("join", { protocolVersion: 1, game: "arena", plainStates: true, ...fields });

export const updateMessage = (fields) => encode("update", fields);

/** Speaks the protocol with nothing but a WebSocket and a protobuf library. */
export class PlainClient {
  welcome;
  snapshots = [];

  static async connect(server) {
    const client = new PlainClient(new WebSocket(`${server.wsUrl}/ws`));
    await once(client.socket, "open");
    return client;
  }

  static async join(server, fields = {}) {
    const client = await PlainClient.connect(server);
    client.socket.send(joinMessage(fields));
    await client.receive(1);
    return client;
  }

  constructor(socket) {
    this.socket = socket;
    this.closed = new Promise((resolve) => {
      socket.on("close", (code, reason) => resolve({ code, reason: String(reason) }));
    });
    socket.on("message", (bytes) => {
      const { body } = fromBinary(ServerMessageSchema, bytes);
      if (body.case === "welcome") this.welcome = body.value;
      if (body.case !== "snapshot") return;
      this.snapshots.push(body.value);
      socket.send(updateMessage({ snapshotsReceived: BigInt(this.snapshots.length) }));
    });
  }

  /** Waits for so many more snapshots. */
  async receive(count) {
    const wanted = this.snapshots.length + count;
    await eventually(() => {
      assert.equal(this.socket.readyState, WebSocket.OPEN);
      return this.snapshots.length >= wanted;
    });
  }
}

/** The value of one series in /metrics, or undefined. */
export async function metric(server, series) {
  const page = await (await fetch(`${server.httpUrl}/metrics`)).text();
  const line = page.split("\n").find((candidate) => candidate.startsWith(`tickwire_${series} `));
  return line && Number(line.split(" ")[1]);
}

/** A server that stops when the test ends. */
export async function serveDuring(t, flags) {
  const server = await startServer(flags);
  t.after(() => server.stop());
  return server;
}
