import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** `BUILD_TREE` names another tree to take the programs from, such as build-sanitizers. */
export const built = (path) =>
  fileURLToPath(new URL(`../../${process.env.BUILD_TREE ?? "build"}/${path}`, import.meta.url));

/** The path of the built `tickwire` program. */
export const program = built("bin/tickwire");
/** The same program with the tests' game `track`, which can be told to misbehave. */
export const trackServer = built("tests/bin/track_server");

/** Calls `condition`, which may be async, until it gives something truthy, and returns that. */
export async function eventually(condition, { timeoutMs = 30_000, intervalMs = 10 } = {}) {
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    const result = await condition();
    if (result) return result;
    if (performance.now() > deadline) throw new Error(`still false after ${timeoutMs} ms: ${condition}`);
    await pause(intervalMs);
  }
}

/**
 * Runs `serve`, `gateway` or `simulation`, on a free port unless the flags name one. The URLs have no trailing
 * slash, and `adminUrl` is where the metrics are. `logs` is its standard error so far. `stop` sends it a signal
 * and, like `exited`, resolves to its exit code. A `launcher` is a command that sets limits and then becomes it.
 */
export async function startCommand(
  command,
  flags = [],
  { env = {}, executable = program, launcher = [] } = {},
) {
  const [file, ...args] = [...launcher, executable, command, "--port", "0", ...flags];
  const child = spawn(file, args, {
    env: { ...process.env, ...env },
    stdio: ["ignore", "ignore", "pipe"],
  });
  await once(child, "spawn");
  const exited = once(child, "close").then(([code]) => code);
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  child.once("close", () => process.off("exit", kill));

  let logs = "";
  const announcement =
    command === "simulation" ? /listening on (\S+:\d+)\D/ : /Open http:\/\/([^\s/]+:\d+)\//;
  const address = await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      logs += text;
      const match = announcement.exec(logs);
      if (match) resolve(match[1]);
    });
    exited.then(() => reject(new Error(`${command} ended before it listened:\n${logs}`)));
  });

  return {
    httpUrl: `http://${address}`,
    wsUrl: `ws://${address}`,
    adminUrl: `http://${/admin port is (\S+:\d+)/.exec(logs)?.[1] ?? address}`,
    process: child,
    exited,
    get logs() {
      return logs;
    },
    stop(signal = "SIGINT") {
      child.kill(signal);
      return exited;
    },
  };
}

export const startServer = (flags) => startCommand("serve", flags);
export const startGateway = (natsUrl, flags = []) => startCommand("gateway", ["--nats", natsUrl, ...flags]);
export const startSimulation = (natsUrl, flags = []) =>
  startCommand("simulation", ["--nats", natsUrl, ...flags]);

/** Resolves to the server once its /readyz says so. */
export async function whenReady(server) {
  await eventually(async () => (await (await fetch(`${server.httpUrl}/readyz`)).json()).ready);
  return server;
}
