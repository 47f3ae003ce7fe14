// Structs, lists, maps, enums and int64 between a real server, a host and the npm package's client.
import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "tickwire";
import { host } from "tickwire/host";
import { eventually } from "../support/server.mjs";
import { launch, serveDuring } from "./harness.mjs";
import { compileSamples } from "./hosts/samples.mjs";

const struct = (fields) => ({ type: "struct", fields });
const list = (of) => ({ type: "list", of });
const map = (of) => ({ type: "map", of });
const gait = { type: "enum", values: ["walk", "run"] };

async function enter(t, server, options) {
  const client = await connect(server.wsUrl, options);
  t.after(() => client.leave());
  return client;
}

test("the example of docs/shapes.md compiles and runs", async (t) => {
  const server = await serveDuring(t);
  const load = compileSamples("shapes", server.wsUrl);
  const { quest } = await load("host.js");
  t.after(() => quest.stop());
  const { client, rareItems } = await load("client.js");
  t.after(() => client.leave());

  await eventually(() => rareItems()?.length > 0);
  const { bag, markers, stance, account } = client.sample().find(client.avatar);
  assert.deepEqual(bag, [{ name: "arrow", rarity: "rare", count: 20 }]);
  assert.deepEqual(markers, new Map([["arrow", { x: 3, y: 4 }]]));
  assert.deepEqual([stance, account], ["laden", 76561198012345679n]);
});

/** Walks by its input's struct, and notes the input's list when that changes. */
function stride(walker, { steer, marks }) {
  walker.body.position.x += steer.gait === "run" ? 0.25 : 0;
  walker.body.gait = steer.gait;
  walker.marks = marks;
}

async function hostWalkers(t, server) {
  const parcel = { sent: map(list(struct({ id: "int64", at: "vec2" }))) };
  const walkers = await host(server.wsUrl, {
    game: "walkers",
    schema: {
      entities: { walker: { body: struct({ position: "vec2", gait }), marks: list("int64") } },
      room: { tiles: list("integer"), scroll: { type: "string", maxLength: 65_536 } },
      input: { steer: struct({ gait, seed: "int64" }), marks: list("int64") },
      events: { parcel },
      requests: { echo: { args: parcel, reply: parcel } },
    },
    create(world) {
      world.room.tiles = Array.from({ length: 10_000 }, (_, index) => index);
      world.room.scroll = "s".repeat(65_536);
      return {
        join(player) {
          player.avatar = world.spawn("walker").id;
        },
        applyInput: (player, input) => stride(world.at(player.avatar), input),
        handleEvent: (_player, { sent }) => world.broadcast("parcel", { sent }),
        handleRequest: (_player, request) => request.reply(request.args),
      };
    },
  });
  t.after(() => walkers.stop());
}

test("shapes travel in inputs, events and requests, and a step predicts with them", async (t) => {
  const server = await serveDuring(t);
  await hostWalkers(t, server);
  const player = await enter(t, server, { game: "walkers", prediction: { step: stride } });
  const watcher = await enter(t, server, { game: "walkers", spectator: true });
  const avatarFor = (client) => client.sample().find(player.avatar);
  await eventually(() => avatarFor(player));

  player.setInput({ steer: { gait: "run", seed: -1n }, marks: [2n ** 62n + 1n] });
  await eventually(() => avatarFor(player) && avatarFor(watcher)?.body.position.x > 2);
  for (const client of [player, watcher]) {
    const { body, marks } = avatarFor(client);
    assert.deepEqual([body.gait, marks], ["run", [2n ** 62n + 1n]]);
  }
  assert.equal(player.stats.corrections, 0);

  const { tiles, scroll } = watcher.sample().room;
  assert.deepEqual([tiles.length, tiles[9_999], scroll.length], [10_000, 9_999, 65_536]);

  const sent = new Map([
    ["🙂", [{ id: -5n, at: { x: 0.25, y: 1 } }]],
    ["\uffee", []],
  ]);
  player.send("parcel", { sent });
  assert.deepEqual(await eventually(() => watcher.sample().events[0]), { kind: "parcel", sent });
  assert.deepEqual(await player.request("echo", { sent }), { sent });
});

test("bots play a game that has shapes, and watch follows a position in a struct", async (t) => {
  const server = await serveDuring(t);
  await hostWalkers(t, server);
  const inRoom = [server.wsUrl, "--game", "walkers", "--room", "park", "--seconds", "600"];
  const bots = launch(["bots", ...inRoom, "--count", "2", "--json"]);
  const watch = launch(["watch", ...inRoom]);

  const hasRun = (row) => Number(row.split(",")[2]) > 1;
  await eventually(() => watch.out.split("\n").some(hasRun), { intervalMs: 100 });
  for (const run of [bots, watch]) run.child.kill("SIGINT");
  await Promise.all([bots.ended, watch.ended]);
  const { connected, disconnects } = JSON.parse(bots.out);
  assert.deepEqual([connected, disconnects], [2, 0]);
});

test("an owned entity of the game free has shapes", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "riders.json");
  const properties = {
    position: "vec2",
    horse: struct({ id: "int64", gait, name: "string" }),
    bags: map(list("vec2")),
  };
  writeFileSync(file, JSON.stringify({ version: 1, entities: { rider: { properties } } }));
  const server = await serveDuring(t, ["--schema", file]);
  const owner = await enter(t, server, { game: "free" });
  const watcher = await enter(t, server, { game: "free", spectator: true });

  const horse = { id: 2n ** 60n + 1n, gait: "run", name: "Bo" };
  const rider = owner.spawn("rider", { horse });
  const seen = await eventually(() => watcher.sample().entities[0]);
  assert.deepEqual(seen.horse, horse);

  const bags = new Map([["left", [{ x: 1, y: 2 }]]]);
  rider.set({ bags });
  await eventually(() => watcher.sample() && seen.bags.size > 0);
  assert.deepEqual([seen.bags, rider.values.bags, rider.values.horse], [bags, bags, horse]);
  assert.throws(
    () => rider.set({ bags: new Map([["left", Array(100).fill({ x: 0, y: 0 })]]) }),
    /at most 1 KiB/,
  );
});
