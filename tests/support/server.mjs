import { spawn } from "node:child_process";
import { once } from "node:events";
import { setTimeout as pause } from "node:timers/promises";
import { fileURLToPath } from "node:url";

/** The path of the built `tickwire` program. */
export const program = fileURLToPath(new URL("../../build/bin/tickwire", import.meta.url));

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
 * Runs `tickwire serve` on a free port. The URLs have no trailing slash, `logs` is its standard error so far,
 * and `stop` interrupts it and resolves to its exit code.
 */
export async function startServer(flags = []) {
  const child = spawn(program, ["serve", "--port", "0", ...flags], { stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn");
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  child.once("close", () => process.off("exit", kill));

  let logs = "";
  const address = await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      logs += text;
      const match = /http:\/\/([^\s/]+:\d+)\//.exec(logs);
      if (match) resolve(match[1]);
    });
    closed.then(() => reject(new Error(`the server ended before it listened:\n${logs}`)));
  });

  return {
    httpUrl: `http://${address}`,
    wsUrl: `ws://${address}`,
    process: child,
    get logs() {
      return logs;
    },
    async stop() {
      child.kill("SIGINT");
      const [code] = await closed;
      return code;
    },
  };
}
