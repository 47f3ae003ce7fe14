import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import WebSocket from "ws";
import { Cluster } from "../../support/cluster.mjs";
import {
  ClientMessageSchema,
  create,
  fromBinary,
  ServerMessageSchema,
  toBinary,
} from "../../support/protocol.mjs";
import { startServer, whenReady } from "../../support/server.mjs";

const folder = mkdtempSync(join(tmpdir(), "tickwire-quick-join-"));
process.once("exit", () => rmSync(folder, { recursive: true }));
const schema = join(folder, "duel.json");
writeFileSync(
  schema,
  JSON.stringify({ version: 1, capacity: 2, entities: { pawn: { properties: { x: "integer" } } } }),
);

/** The rooms tick seldom, so that what is measured is the joining. */
export const simulationFlags = ["--schema", schema, "--tick-rate", "2", "--send-every", "2"];

/** One attempt, and nothing more than the Join: a whole client would hide a refusal by trying again. */
export function seat(url, room) {
  const body = { case: "join", value: { protocolVersion: 1, game: "free", room, capabilities: 1 } };
  const socket = new WebSocket(`${url}/ws`, { perMessageDeflate: false });
  return new Promise((resolve, reject) => {
    socket.on("error", reject).on("close", (code, reason) => reject(new Error(`${code} ${reason}`)));
    socket.on("open", () =>
      socket.send(toBinary(ClientMessageSchema, create(ClientMessageSchema, { body }))),
    );
    socket.once("message", (welcome) =>
      resolve({
        room: fromBinary(ServerMessageSchema, welcome).body.value.room,
        leave: () => socket.terminate(),
      }),
    );
  });
}

export const cluster = {
  name: "Tickwire, 2 gateways and 2 simulations",
  async start() {
    const running = await Cluster.start({ simulationFlags });
    return {
      pids: [...running.services, running.nats].map(({ process }) => process.pid),
      join: (player, room) => seat(running.gateways[player % 2].wsUrl, room),
      stop: () => running.stop(),
    };
  },
};

export const single = {
  name: "Tickwire, serve",
  async start() {
    const server = await whenReady(await startServer(simulationFlags));
    return {
      pids: [server.process.pid],
      join: (_, room) => seat(server.wsUrl, room),
      stop: () => server.stop("SIGKILL"),
    };
  },
};
