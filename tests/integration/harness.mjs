import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import WebSocket from "ws";
import {
  ClientMessageSchema,
  create,
  fromBinary,
  ServerMessageSchema,
  toBinary,
} from "../support/protocol.mjs";
import { eventually, program, startServer } from "../support/server.mjs";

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
  const page = await (await fetch(`${server.adminUrl}/metrics`)).text();
  const line = page.split("\n").find((candidate) => candidate.startsWith(`tickwire_${series} `));
  return line && Number(line.split(" ")[1]);
}

/** Waits for a series to have a value, since each of a server's threads reports in its own time. */
export async function metricBecomes(server, series, expected) {
  let last;
  const look = async () => {
    last = await metric(server, series);
    return last === expected;
  };
  await eventually(look).catch(() => assert.equal(last, expected, `${series} is ${last}, not ${expected}`));
}

/** The JSON of /healthz or /readyz, with the answer's status. */
export async function probe(baseUrl, path) {
  const response = await fetch(baseUrl + path);
  return { status: response.status, ...(await response.json()) };
}

/** A server that stops when the test ends. */
export async function serveDuring(t, flags) {
  const server = await startServer(flags);
  t.after(() => server.stop());
  return server;
}

/** Starts `tickwire`. `ended` resolves to the same object, with its exit code. */
export function launch(args, env = {}, executable = program) {
  const child = spawn(executable, args, { env: { ...process.env, ...env }, timeout: 60_000 });
  const run = { child, out: "", err: "" };
  child.stdout.setEncoding("utf8").on("data", (text) => {
    run.out += text;
  });
  child.stderr.setEncoding("utf8").on("data", (text) => {
    run.err += text;
  });
  run.ended = once(child, "close").then(([code]) => Object.assign(run, { code }));
  return run;
}

export async function assertFails(run, cause) {
  await run.ended;
  assert.ok(run.code > 0, `exit code ${run.code}`);
  assert.match(run.err, /^[^\n]+\n$/);
  assert.match(run.err, cause);
}
