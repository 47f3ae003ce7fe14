// Usage: RELEASE_TREE=build-release/72202b1 node tests/release/record.mjs
// Writes recording.json, with what the release's clients and host send to its server in each session, and
// names.json, with the release's names.
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import WebSocket, { WebSocketServer } from "ws";
import { startCommand } from "../support/server.mjs";
import { program, tree } from "./built_release.mjs";
import { decode, encode } from "./protocol.mjs";
import { milestonesIn, ReplayedClient } from "./replay.mjs";
import { sessions } from "./sessions.mjs";
import { surveys } from "./survey.mjs";

/** Passes requests on to the server. Each of `connections` has the messages that one WebSocket sent and received. */
async function startTap(server) {
  const listener = createServer((request, response) => {
    response.writeHead(307, { Location: server.httpUrl + request.url }).end();
  });
  const sockets = new WebSocketServer({ server: listener });
  const connections = [];
  sockets.on("connection", (near, { url: path }) => {
    const { sent, received } = connections[connections.push({ path, sent: [], received: [] }) - 1];
    const far = new WebSocket(server.wsUrl + path);
    const opened = once(far, "open");
    near.on("message", (bytes) => {
      sent.push(bytes);
      opened.then(() => far.send(bytes));
    });
    far.on("message", (bytes) => {
      received.push(bytes);
      near.send(bytes);
    });
    near.on("close", (code) => (code === 1006 ? far.terminate() : far.close(1000)));
    far.on("close", (code, reason) => (code === 1006 ? near.terminate() : near.close(code, reason)));
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const cut = () => [...sockets.clients].at(-1).terminate();
  return { url: `ws://127.0.0.1:${listener.address().port}`, connections, cut };
}

const inBase64 = (messages) => messages.map((bytes) => bytes.toString("base64"));

/** After the declaration and its acceptance, each report answers the notice with the same index. */
function hostRecording({ sent, received }) {
  const notices = received.map((bytes) => decode("HostNotice", bytes));
  const milestones = sent.map((_, index) => milestonesIn(notices.slice(0, index + 1)).length);
  return { sent: inBase64(sent), milestones, received: inBase64(received) };
}

async function record(name) {
  const server = await startCommand("serve", [], { executable: program });
  const { url, connections, cut } = await startTap(server);
  let witness;
  const onJoined = async () => {
    witness = await ReplayedClient.witness(server, { game: name, room: "old" });
  };
  await sessions[name](url, { onJoined, cut });
  await server.stop();

  const host = connections.find(({ path }) => path === "/host");
  const clients = connections.filter(({ path }) => path === "/ws");
  const recording = { clients: clients.map(({ sent }) => inBase64(sent)) };
  if (!host) return recording;
  const lastSnapshot = Buffer.from(encode("Snapshot", witness.snapshots.at(-1))).toString("base64");
  return { ...recording, host: hostRecording(host), lastSnapshot };
}

async function writeJson(file, keys, valueAt) {
  const contents = {};
  for (const key of keys) contents[key] = await valueAt(key);
  writeFileSync(new URL(file, import.meta.url), `${JSON.stringify(contents, null, 2)}\n`);
}

await writeJson("recording.json", Object.keys(sessions), record);
await writeJson("names.json", Object.keys(surveys), (subject) => surveys[subject](tree));
process.exit();
