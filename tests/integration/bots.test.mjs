import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { startRelay } from "../support/relay.mjs";
import { eventually } from "../support/server.mjs";
import { assertFails, launch, metric, serveDuring } from "./harness.mjs";

const bots = (server, flags) => launch(["bots", server.wsUrl, ...flags.split(" ")]);

async function reportOf(run) {
  await run.ended;
  assert.equal(run.code, 0, run.err);
  return JSON.parse(run.out);
}

async function rooms(server) {
  return (await (await fetch(`${server.httpUrl}/rooms?game=arena`)).json()).rooms;
}

test("bots play the arena through a simulated network, and give up their seats", async (t) => {
  const server = await serveDuring(t);
  const run = bots(server, "--game arena --count 3 --seconds 3 --latency 40 --jitter 10 --json");
  const report = await reportOf(run);

  assert.deepEqual([report.connected, report.disconnects, report.refusals], [3, 0, {}]);
  assert.ok(report.snapshots > 3 && report.bytes_sent > 0 && report.bytes_received > 0, run.out);
  assert.ok(report.round_trip_median_ms >= 60, run.out);
  assert.deepEqual([report.rollbacks, report.restarts, report.most_rolled_back_ms], [0, 0, 0]);
  assert.match(run.out, /"longest_pause_ms":[1-9]\d*\.\d,/);
  assert.match(run.err, /^(\d+ s: \d\/3 playing, .*\n)+$/);
  // Sooner than a seat that is held for a resume would be freed.
  await eventually(async () => (await metric(server, "simulation_players")) === 0, { timeoutMs: 15_000 });
});

test("a crowd fills rooms, and reports on Ctrl-C", async (t) => {
  const server = await serveDuring(t);
  const run = bots(server, "--game arena --count 70 --seconds 600 --option bots=0 --option name=a=b");
  await eventually(() => run.err.includes("70/70 playing"));
  const listed = await eventually(async () => {
    const open = await rooms(server);
    return open.reduce((sum, { players }) => sum + players, 0) === 70 && open;
  });
  run.child.kill("SIGINT");
  await run.ended;

  assert.ok(listed.length > 1 && listed.every(({ players, capacity }) => players <= capacity));
  assert.equal(run.code, 0);
  assert.match(run.out, /^connected +70 of 70 bots/);
});

test("a game without a bot is played too, and refusals are counted by reason", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-bots-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "walk.csv"), "time_ms,entity,x,y\n0,1,0,0\n60000,1,5,5\n");
  const server = await serveDuring(t, ["--playback", join(folder, "walk.csv")]);

  const report = await reportOf(bots(server, "--game playback --count 2 --seconds 2 --json"));
  assert.ok(report.connected === 2 && report.snapshots > 0);

  const crowded = await reportOf(bots(server, "--game arena --room one --count 70 --seconds 3 --json"));
  const [[reason, refused]] = Object.entries(crowded.refusals);
  assert.match(reason, /full/);
  assert.equal(crowded.connected + refused, 70);
});

test("a lost connection counts, though it is resumed", async (t) => {
  const relay = await startRelay(t, await serveDuring(t));
  const run = bots(relay, "--game arena --count 2 --seconds 600 --json");
  await eventually(() => run.err.includes("2/2 playing"));
  relay.reset();
  await eventually(() => /2\/2 playing.* 2 disconnects/.test(run.err));
  run.child.kill("SIGTERM");

  const { connected, disconnects, resumes, seats_changed } = await reportOf(run);
  assert.deepEqual([connected, disconnects, resumes, seats_changed], [2, 2, 2, 0]);
});

test("one line says why no bot could join, or which flag is wrong", async (t) => {
  const server = await serveDuring(t);

  await assertFails(bots(server, "--game chess --count 5 --json"), /no bot could join: .*chess/);
  await assertFails(bots(server, "--game arena --count 0"), /--count/);
  await assertFails(bots(server, "--game arena --seconds 0"), /--seconds/);
  await assertFails(bots(server, "--game arena --option bots"), /--option: must be NAME=VALUE/);
});
