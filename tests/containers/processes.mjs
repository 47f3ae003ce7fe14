import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import net from "node:net";
import { eventually } from "../support/server.mjs";

/** Different ports that were free a moment ago. */
export async function freePorts(count) {
  const listeners = Array.from({ length: count }, () => net.createServer().listen(0, "127.0.0.1"));
  await Promise.all(listeners.map((listener) => once(listener, "listening")));
  const ports = listeners.map((listener) => listener.address().port);
  await Promise.all(listeners.map((listener) => once(listener.close(), "close")));
  return ports;
}

/** Starts a command line. `ended` and `stop`, which signals as an engine would, resolve to its exit code. */
export function start([file, ...args], env = process.env) {
  const child = spawn(file, args, { env, stdio: ["ignore", "pipe", "pipe"] });
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const run = {
    child,
    out: "",
    err: "",
    ended: once(child, "close")
      .then(([code]) => code)
      .finally(() => process.off("exit", kill)),
    stop(signal = "SIGTERM") {
      child.kill(signal);
      return run.ended;
    },
  };
  for (const name of ["out", "err"]) {
    child[`std${name}`].setEncoding("utf8").on("data", (text) => {
      run[name] += text;
    });
  }
  return run;
}

/** Runs a command line that must succeed, and gives its standard output. */
export async function outputOf(command, env) {
  const run = start(command, env);
  assert.equal(await run.ended, 0, `${command.join(" ")}\n${run.out}${run.err}`);
  return run.out;
}

/** Waits for the probe to pass. Fails at once, with its log, if the service ends instead. */
export function untilHealthy(service, probe) {
  const isHealthy = () => {
    assert.equal(service.child.exitCode ?? service.child.signalCode, null, service.err);
    return probe();
  };
  return eventually(isHealthy, { intervalMs: 100 });
}

/** Has two bots play the game. `commandLine` makes a command line of the program's arguments. */
export async function assertPlayable(port, commandLine, game = "arena") {
  const flags = ["--game", game, "--count", "2", "--seconds", "2", "--json"];
  const report = JSON.parse(await outputOf(commandLine(["bots", `ws://127.0.0.1:${port}`, ...flags])));
  assert.equal(report.connected, 2);
  assert.equal(report.disconnects, 0);
  assert.ok(report.snapshots > 0);
}
