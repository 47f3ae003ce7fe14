// The contenders. Each starts afresh, and gives `measured`, the process that the load connects to and whose CPU
// time counts, and `clock`, the one that logs when frame 0 was due. `started` collects all that must be stopped.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { startNats } from "../../support/nats.mjs";
import { eventually, startCommand, whenReady } from "../../support/server.mjs";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
export const built = (name) => beside(`../../../build/tests/bin/fanout_${name}`);
const bun = beside(`node_modules/@oven/bun-linux-${process.arch === "arm64" ? "aarch64" : "x64"}/bin/bun`);
const tickwire = (command, ...flags) =>
  startCommand(command, [...flags, "--threads", "1"], { executable: built("game") });

async function relay(started, executable, ...flags) {
  const child = spawn(executable, flags, { stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn");
  const closed = once(child, "close");
  const server = { process: child, logs: "", stop: () => child.kill("SIGKILL") && closed };
  started.push(server);
  child.stderr.setEncoding("utf8").on("data", (text) => (server.logs += text));
  const [, address] = await eventually(() => {
    if (child.exitCode !== null) throw new Error(`${executable} ended before it listened:\n${server.logs}`);
    return /listening on (\S+)\n/.exec(server.logs);
  });
  server.wsUrl = `ws://${address}`;
  return { measured: server, clock: server };
}

async function gateway(started) {
  const nats = await startNats();
  started.push(nats);
  const clock = await tickwire("simulation", "--nats", nats.url);
  started.push(clock);
  const measured = await tickwire("gateway", "--nats", nats.url);
  started.push(measured);
  return { measured: await whenReady(measured), clock };
}

async function wholeServer(started) {
  const server = await tickwire("serve");
  started.push(server);
  return { measured: await whenReady(server), clock: server };
}

export const servers = {
  gateway: { title: "Tickwire gateway, players", start: gateway, appliesInputs: true },
  spectators: { title: "Tickwire gateway, spectators", start: gateway, role: "spectators" },
  serve: { title: "Tickwire serve, with the simulation", start: wholeServer, appliesInputs: true },
  floor: { title: "Bare send/recv", start: (started) => relay(started, built("floor"), "0") },
  paused: {
    title: "Bare send/recv, reading every 4 ms",
    start: (started) => relay(started, built("floor"), "4"),
  },
  uwebsockets: {
    title: "uWebSockets (Bun)",
    start: (started) => relay(started, bun, beside("uwebsockets.mjs")),
    isRival: true,
  },
  ws: {
    title: "ws (Node)",
    start: (started) => relay(started, process.execPath, beside("ws.mjs")),
    isRival: true,
  },
};
