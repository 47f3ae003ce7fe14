// What the release's clients and host do in the recording, and again, live, in scripts/check-release.
// Each session takes the server's URL, and `onJoined`, which it awaits between its player's join and first move.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { outputOf } from "../containers/processes.mjs";
import { eventually } from "../support/server.mjs";
import * as release from "./built_release.mjs";
import { step, zoo } from "./zoo.mjs";

/** Draws the client's scenes until the condition holds for one, and collects their events in `events`. */
function drawUntil(client, condition, events = []) {
  return eventually(() => {
    const scene = client.sample();
    events.push(...scene.events);
    return condition(scene);
  });
}

async function drawSnapshots(client, count, events) {
  const wanted = client.stats.snapshots + count;
  await drawUntil(client, () => client.stats.snapshots >= wanted, events);
}

export const sessions = {
  /** A predicting player, who loses the connection once if the session is given a `cut`. */
  async arena(url, { onJoined, cut } = {}) {
    const rules = await release.loadStep(
      readFileSync(join(release.tree, "build/share/tickwire/web/arena.wasm")),
    );
    const options = { joinOptions: { name: "Zoë", bots: "3" }, prediction: { step: rules } };
    const client = await release.connect(url, { game: "arena", room: "old", ...options });
    await onJoined?.();
    const events = [];
    client.setInput({ move: { x: 1, y: -0.5 }, aim: { x: 3, y: 4 }, fire: true });
    client.send("rename", { name: "Renée" });
    await drawUntil(client, (scene) => scene.find(client.avatar)?.name === "Renée", events);
    await drawSnapshots(client, 15, events);
    assert.ok(events.some(({ kind, shooter }) => kind === "shot" && shooter === client.avatar));
    if (cut) {
      cut();
      await eventually(() => client.stats.resumes === 1);
    }
    assert.equal(client.stats.keyframesRequested, 0);
    client.leave();
  },

  async free(url, { onJoined } = {}) {
    const client = await release.connect(url, { game: "free", room: "old" });
    await onJoined?.();
    const watcher = await release.connect(url, { game: "free", room: "old", spectator: true });
    const cursor = client.spawn("cursor", { position: { x: 1, y: 2 }, name: "Zoë" });
    await drawUntil(watcher, ({ entities }) => entities[0]?.owner === client.room.player);
    cursor.set({ position: { x: 30.25, y: -4 }, color: "teal" });
    client.send("message", { text: "hello" });
    const events = [];
    await drawUntil(watcher, ({ entities }) => entities[0].position.x === 30.25 && events.length > 0, events);
    assert.deepEqual(events, [{ kind: "message", text: "hello", sender: client.room.player }]);
    watcher.leave();
    client.leave();
  },

  async swarm(url) {
    const client = await release.connect(url, { game: "swarm", room: "old", spectator: true });
    await drawSnapshots(client, 3);
    client.setCamera({ x: 150, y: -150 });
    await drawUntil(client, ({ leftView }) => leftView.length > 0);
    await drawSnapshots(client, 3);
    assert.equal(client.stats.keyframesRequested, 0);
    client.leave();
  },

  async zoo(url, { onJoined } = {}) {
    const host = await release.host(url, zoo);
    const options = { joinOptions: { name: "Zoë" }, prediction: { step } };
    const client = await release.connect(url, { game: "zoo", room: "old", ...options });
    const closed = new Promise((resolve) => client.on("close", resolve));
    await onJoined?.();
    const events = [];
    client.setInput({ move: { x: 1, y: -0.25 }, wave: true });
    await drawUntil(client, (scene) => scene.find(client.avatar)?.position.x > 1, events);
    client.send("say", { text: "dinner" });
    await drawUntil(client, ({ room }) => room.sign === "fed", events);
    await drawSnapshots(client, 10, events);

    const scene = client.sample();
    const { name, coins } = scene.find(client.avatar);
    assert.deepEqual([name, coins, client.stats.corrections], ["Dr Zoë", 12, 0]);
    assert.deepEqual(scene.entities.find(({ awake }) => awake).tricks, ["sit", "größer"]);
    assert.deepEqual(
      events.map(({ text }) => text),
      ["welcome", "dinner"],
    );
    client.send("say", { text: "bye" });
    const { code, reason } = await closed;
    assert.deepEqual([code, reason], [4009, "see you"]);
    await eventually(async () => (await release.listRooms(url, { game: "zoo" })).length === 0);
    await host.stop();
  },

  /** The native client. */
  async bot(url) {
    const flags = ["--game", "arena", "--room", "native", "--seconds", "1", "--json"];
    const report = JSON.parse(await outputOf([release.program, "bots", url, ...flags]));
    assert.deepEqual([report.connected, report.disconnects], [1, 0]);
    assert.ok(report.snapshots > 0);
  },
};
