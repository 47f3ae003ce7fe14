import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

async function launch(flags) {
  // Debian's is in /usr/sbin, which is not on every user's PATH.
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn("nats-server", flags, { env, stdio: ["ignore", "ignore", "pipe"] });
  await once(child, "spawn");
  const closed = once(child, "close");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  child.once("close", () => process.off("exit", kill));

  let logs = "";
  const port = await new Promise((resolve, reject) => {
    child.stderr.setEncoding("utf8").on("data", (text) => {
      logs += text;
      const match = /client connections on \S+:(\d+).*Server is ready/s.exec(logs);
      if (match) resolve(Number(match[1]));
    });
    closed.then(() => reject(new Error(`nats-server ended before it was ready:\n${logs}`)));
  });

  async function end() {
    child.kill("SIGTERM");
    child.kill("SIGCONT"); // The test may have frozen it.
    await closed;
  }
  return { child, port, end };
}

/**
 * Runs nats-server with JetStream on loopback: on a free port and with temporary storage, unless told otherwise.
 * `restart` stops it if it runs, and starts it on the same port and storage, as a new `process`.
 */
export async function startNats({ port = -1, storeDir, flags = [] } = {}) {
  const directory = storeDir ?? mkdtempSync(join(tmpdir(), "tickwire-nats-"));
  if (!storeDir) process.once("exit", () => rmSync(directory, { recursive: true, force: true }));
  const launchOn = (chosen) =>
    launch(["-a", "127.0.0.1", "-p", String(chosen), "-js", "-sd", directory, ...flags]);

  let server = await launchOn(port);
  return {
    url: `nats://127.0.0.1:${server.port}`,
    port: server.port,
    get process() {
      return server.child;
    },
    stop: () => server.end(),
    async restart() {
      await server.end();
      server = await launchOn(server.port);
    },
  };
}
