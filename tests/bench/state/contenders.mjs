// A contender's `start(game, stopLater)` gives the `url` and the client `library` to join with, the `processes` to
// measure by their role, and on NATS `readBus()`. It passes `stopLater` each process that it starts.
import { mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { startNats } from "../../support/nats.mjs";
import { built, eventually, startCommand } from "../../support/server.mjs";
import { startChild } from "./child.mjs";

const beside = (path) => new URL(path, import.meta.url);

/** `readBus` gives the messages and bytes that have been published, JetStream's included. */
async function startMonitoredNats(stopLater) {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-state-"));
  stopLater({ stop: () => rmSync(folder, { recursive: true }) });
  const flags = ["--http_port", "-1", "--ports_file_dir", folder];
  const nats = stopLater(await startNats({ storeDir: folder, flags }));
  const ports = await eventually(() => {
    const file = readdirSync(folder).find((name) => name.endsWith(".ports"));
    return file && readFileSync(join(folder, file), "utf8");
  });
  async function readBus() {
    const { in_msgs, in_bytes } = await (await fetch(`${JSON.parse(ports).monitoring[0]}/varz`)).json();
    return { busMessages: in_msgs, busBytes: in_bytes };
  }
  return { nats, readBus };
}

/** `rules` is "C++" or "TypeScript", and `on` is "serve" or "nats". */
export function tickwire(rules, on) {
  const isHosted = rules === "TypeScript";
  async function start(game, stopLater) {
    const executable = built("tests/bin/state_game");
    const run = async (command, ...flags) =>
      stopLater(await startCommand(command, ["--threads", "1", ...flags], { executable }));
    const { nats, readBus } = on === "nats" ? await startMonitoredNats(stopLater) : {};
    const servers = nats
      ? [await run("gateway", "--nats", nats.url)]
      : [await run("serve", "--games", isHosted ? "none" : game)];
    if (nats && !isHosted) servers.push(await run("simulation", "--nats", nats.url));
    const url = servers[0].wsUrl;
    const hosts = isHosted ? [stopLater(startChild(beside("host.mjs"), [url, game]))] : [];
    await hosts[0]?.answer();
    const processes = { server: servers, host: hosts, nats: nats ? [nats] : [] };
    return { url, library: beside("tickwire_client.mjs"), processes, readBus };
  }
  return { rules, on, start };
}

/** `node` is the program that runs its server. */
export function colyseus(node) {
  async function start(_game, stopLater) {
    const server = stopLater(startChild(beside("../rooms/colyseus/server.mjs"), [], node));
    return {
      url: `ws://127.0.0.1:${await server.answer()}`,
      library: beside("../rooms/colyseus/field_client.mjs"),
      processes: { server: [server], host: [], nats: [] },
    };
  }
  return { rules: "Colyseus", on: "its server", start };
}
