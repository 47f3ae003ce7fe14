import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import process from "node:process";
import { findProgram, withPlatformPort } from "./program.js";
import { onStopSignal } from "./stopping.js";

/** Runs the server's program as if it were this process, and resolves to its exit status. */
export async function passThrough(words: readonly string[]): Promise<number> {
  // So that `health` finds the server of `start`.
  const { file, env } = words[0] === "health" ? withPlatformPort(findProgram()) : findProgram();
  const child = spawn(file, words, { env, stdio: "inherit" });
  onStopSignal((signal) => child.kill(signal));
  const [status, signal] = (await once(child, "exit")) as [number, null] | [null, NodeJS.Signals];
  if (signal === null) return status;

  process.removeAllListeners(signal);
  process.kill(process.pid, signal);
  // Node ignores some signals, and so does a container's first process.
  return 128 + constants.signals[signal];
}
