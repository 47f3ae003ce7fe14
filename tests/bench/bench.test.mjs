import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { ratio } from "./rounds.mjs";
import { generatedMotions, jitteryNetwork, mobileNetworks } from "./smoothness/generated.mjs";
import { score } from "./smoothness/score.mjs";

const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const run = promisify(execFile);

/** Not through scripts/bench, which might rebuild the package under the other tests. */
async function bench(name, ...flags) {
  return (await run(process.execPath, [beside(`${name}/main.mjs`), "--no-rivals", ...flags])).stdout;
}

function scratchFolder(t) {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-bench-"));
  t.after(() => rmSync(folder, { recursive: true }));
  return folder;
}

test("smoothness scores and plots every method", async (t) => {
  const plot = join(scratchFolder(t), "plot.svg");
  const rows = JSON.parse(await bench("smoothness", "--seconds", "6", "--json", "--plot", plot));
  assert.equal(rows.length, 7);
  assert.equal(new Set(rows.map((row) => row.wobblePercent)).size, rows.length, "each draws differently");
  for (const { traces, contender, ...figures } of rows) {
    assert.ok(Object.values(figures).every(Number.isFinite), contender);
    assert.ok(readFileSync(plot, "utf8").includes(`>${contender}<`));
  }
});

test("smoothness reads recorded networks, and names a file that is not one", async (t) => {
  const folder = scratchFolder(t);
  const flags = ["--seconds", "5", "--only", "lerp", "--by", "network", "--network", folder];
  writeFileSync(join(folder, "home.csv"), "send_ms,delay_ms\n0,20\n500,\n510,30\n1000,25\n");
  assert.match(await bench("smoothness", ...flags), /^\| home +\| Tickwire lerp \|/m);

  writeFileSync(join(folder, "dead.csv"), "send_ms,delay_ms\n0,\n500,\n");
  await assert.rejects(bench("smoothness", ...flags), { stdout: "", stderr: /dead\.csv needs rows/ });
});

test("smoothness scores mobile links, which differ and stall", async () => {
  const flags = ["--mobile", "2", "--seconds", "5", "--only", "lerp", "--by", "network", "--json"];
  const [first, second] = JSON.parse(await bench("smoothness", ...flags));
  assert.notEqual(first.wobblePercent, second.wobblePercent);
  for (const { name, delayMs } of mobileNetworks(1, 12)) {
    assert.ok(Math.max(...delayMs) - Math.min(...delayMs) > 200, name);
  }
});

test("smoothness finds that only guessing draws a runner into a wall", async () => {
  const [guessing, waiting] = JSON.parse(await bench("smoothness", "--wall", "--only", "auto", "--json"));
  assert.ok(guessing.deepestCm > 0 && guessing.insideMs > 0);
  assert.equal(waiting.deepestCm, 0);
});

test("the scoring finds that raw snapshots glitch, and are half an interval old", async () => {
  const raw = {
    create() {
      let newest;
      return {
        push({ entities }) {
          newest = entities;
        },
        sample: () => newest,
      };
    },
  };
  const [, racing] = generatedMotions(1, 10_000);
  const figures = await score(raw, racing, jitteryNetwork(1, 10, 0), { sendEvery: 6, renderHz: 240 });
  assert.ok(Math.abs(figures.lagMs - 50) < 5, `lag ${figures.lagMs}`);
  assert.ok(figures.glitchPercent > 95, `glitches ${figures.glitchPercent}`);
});

test("sampling measures objects and columns at both sizes", async () => {
  const rows = JSON.parse(await bench("sampling", "--rounds", "1", "--json"));
  assert.deepEqual(
    rows.map((row) => row.entities),
    [1000, 1000, 10_000, 10_000],
  );
});

test("swarm's cameras decode what they are sent, and see a part of it", async () => {
  const [row] = JSON.parse(await bench("swarm", "--clients", "12", "--seconds", "3", "--json"));
  assert.ok(Object.values(row).every(Number.isFinite), JSON.stringify(row));
  assert.ok(row.seen > 50 && row.seen < row.sent && row.sent < 2000, JSON.stringify(row));
});

test("a ratio is taken within each round, and comes with its spread", () => {
  assert.deepEqual(ratio("cpu", [2, 30, 8, 50], [2, 10, 4, 10]), { cpu: 2.5, cpu_least: 1, cpu_most: 5 });
  assert.deepEqual(ratio("cpu", [2], undefined), { cpu: null, cpu_least: null, cpu_most: null });
});

test("rooms names the contenders that it has", async () => {
  await assert.rejects(bench("rooms", "--only", "photon"), { stderr: /with commas between: tickwire/ });
});

const briefly = ["--rounds", "1", "--warm-up", "2", "--seconds", "2", "--json"];

test("rooms plays the arena, and reads the server's CPU time", async () => {
  const [row, ...others] = JSON.parse(await bench("rooms", "--rooms", "1", ...briefly));
  assert.deepEqual([row.server, row.players, others], ["Tickwire", 16, []]);
  assert.ok(row.shots_per_room_second > 0 && row.cpu_ms_per_second > 0, JSON.stringify(row));
});

test("rooms measures growth in rooms and in entities", async () => {
  const rows = JSON.parse(await bench("rooms", "--growth", "--rooms", "2", "--entities", "100", ...briefly));
  assert.deepEqual(
    rows.map((row) => `${row.game} ${row.rooms} x ${row.moving_entities_per_room}`),
    ["arena 1 x 16", "arena 2 x 16", "playback 1 x 10", "playback 1 x 100"],
  );
});

test("quick-join seats a crowd in pairs, on a cluster and on one server", async () => {
  const rows = JSON.parse(await bench("quick-join", "--players", "60", "--rounds", "1", "--json"));
  assert.equal(rows.length, 4);
  for (const row of rows) assert.deepEqual([row.seated, row.overfilled], [60, 0], JSON.stringify(row));
});

test("console measures a server while its page is closed, on the overview, and in a room", async () => {
  const { rows, search_ms } = JSON.parse(await bench("console", "--rooms", "60", "--seconds", "1", "--json"));
  assert.equal(rows.filter((row) => row.cpu_ms_per_second > 0).length, 4);
  assert.ok(search_ms > 0);
});

async function stateFigures(...flags) {
  const { figures } = JSON.parse(
    await bench("state", "--warm-up", "0", "--seconds", "1", "--json", ...flags),
  );
  for (const { value, ...row } of figures) assert.ok(value > 0, JSON.stringify(row));
  return figures.map(({ rules, figure }) => `${rules}: ${figure}`);
}

test("state plays by line of sight in both languages", async () => {
  assert.deepEqual(await stateFigures("--only", "sight", "--on", "serve"), [
    "C++: bytes, by sight ÷ public",
    "TypeScript: bytes, by sight ÷ public",
  ]);
});

test("state reads the bus while rooms are idle", async () => {
  assert.deepEqual(await stateFigures("--only", "idle", "--rooms", "3", "--on", "nats", "--rules", "C++"), [
    "C++: percent of a core",
    "C++: messages a second on the bus",
  ]);
});

test("state names the studies that it has", async () => {
  await assert.rejects(bench("state", "--only", "fog"), { stderr: /some of still,bus,idle,sight,movers/ });
});

test("bytes counts every motion, with and without framing, and plots it", async (t) => {
  const plot = join(scratchFolder(t), "plot.svg");
  const rows = JSON.parse(await bench("bytes", "--seconds", "5", "--json", "--plot", plot));
  const [moving, [sum, atRest]] = [rows.slice(0, -2), rows.slice(-2)];
  assert.equal(moving.length, 3);
  for (const { motion, payloadBytes, framedBytes } of moving) {
    assert.ok(payloadBytes > 0.5 && framedBytes > payloadBytes && framedBytes < 1.6, motion);
    assert.ok(readFileSync(plot, "utf8").includes(`>${motion}<`));
  }
  assert.ok(sum.payloadBytes < 3.1, `${sum.payloadBytes} bytes in all`);
  assert.ok(atRest.payloadBytes < 0.05, `${atRest.payloadBytes} bytes at rest`);
});

test("bytes counts the part of a room that is in view", async () => {
  const rows = JSON.parse(await bench("bytes", "--view", "--seconds", "1", "--json"));
  assert.equal(rows.length, 3);
  for (const { motion, entities, chunks } of rows) assert.ok(entities < 500 && chunks > 8, motion);
});

test("soak puts every kind of visitor through, and all its checks hold", async () => {
  const flags = ["--bots", "40", "--seconds", "3", "--stall-ms", "1500", "--catch-up-ms", "30000", "--json"];
  const { rows, visits } = JSON.parse(await bench("soak", ...flags));
  assert.deepEqual(new Set(rows.map((row) => row.verdict)), new Set(["holds"]));
  assert.ok(visits > 40, `${visits} visits`);
});

test("feel plays a match, the drills and the crowd of bodies", async () => {
  const flags = [
    "--only",
    "match,drills,replay",
    "--rooms",
    "1",
    "--warm-up",
    "1",
    "--seconds",
    "3",
    "--json",
  ];
  const { rows, drills, replay, ...figures } = JSON.parse(await bench("feel", ...flags));
  assert.deepEqual(Object.keys(figures), ["kick_ms", "kicks_landed_percent", "overlap_percent"]);
  assert.ok(rows[0].bytes_down > 0 && rows[0].ball_move_ratio > 0, JSON.stringify(rows));
  assert.equal(drills.filter(({ touches }) => touches > 0).length, 3, JSON.stringify(drills));
  assert.ok(replay[0].bodies === 30 && replay[0].steps_per_frame > 1, JSON.stringify(replay));
});

test("feel's scoring finds a late kick, a missed kick, an overlap and a jump", async () => {
  const { score } = await import("./feel/score.mjs");
  const frames = Array.from({ length: 200 }, (_, index) => ({
    nowMs: 10 * index,
    isInPlay: true,
    isKick: index === 0 || index === 100,
    own: { x: 0, y: 0 },
    ball: { x: 1.2, y: 0 },
    gap: index < 10 ? 0.9 : 1.2,
    velocity: { x: index === 24 ? 51 : 0, y: 0 },
  }));
  const confirmed = [
    { isOwn: true, timeMs: 150 },
    { isOwn: false, timeMs: 1100 },
  ];
  assert.deepEqual(score([{ frames, confirmed }], 17), {
    kicks: 2,
    kick_ms: 240,
    kick_p90_ms: 240,
    kicks_landed_percent: 50,
    unbeaten_landed_percent: 100,
    overlap_percent: 5,
    ball_move_ratio: 3,
  });
});

test("an unknown benchmark gets a list of the known ones", async () => {
  await assert.rejects(run(beside("../../scripts/bench"), ["speed"]), {
    stdout: "",
    stderr: /no benchmark is named "speed".*sampling.*smoothness/,
  });
});

test("fanout loads Tickwire and the floor with the same bytes", async () => {
  const flags = ["--clients", "120", "--seconds", "1", "--rounds", "1", "--only", "gateway,floor", "--json"];
  const { ratio_to_floor, ratio_to_uwebsockets, rows } = JSON.parse(await bench("fanout", ...flags));
  assert.ok(ratio_to_floor > 0);
  assert.equal(ratio_to_uwebsockets, null);
  assert.deepEqual(
    rows.map((row) => row.clients),
    [120, 120, 12],
  );
  for (const row of rows) assert.ok(Math.abs(row.snapshot_bytes - 300) < 10, JSON.stringify(row));
});
