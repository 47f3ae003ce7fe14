import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { loadStep } from "tickwire";
import { Core } from "../../../clients/web/dist/wasm/core.js";
import { loadEngine } from "../../../clients/web/dist/wasm/engine.js";

const built = (path) => fileURLToPath(new URL(`../../../build/${path}`, import.meta.url));
const arenaRules = () => readFile(built("wasm/bin/arena.wasm"));

function transcriptOf(...scenario) {
  return execFileSync(built("tests/bin/write_prediction"), scenario, { encoding: "utf8", maxBuffer: 1 << 27 })
    .trimEnd()
    .split("\n")
    .map((line) => line.split(" "));
}

/** Gives a WebAssembly client what the native one was given. `step` also gets the client's core. */
async function replay(transcript, step) {
  const core = new Core(await loadEngine(), { game: "any" });
  core.setPrediction({ step: (...given) => step(...given, core) });
  const result = { failures: [], setbacks: [] };
  for (const [what, microseconds, ...words] of transcript) {
    const now = microseconds / 1000;
    while (core.deadline < now) core.poll(core.deadline);
    if (what === "open") core.handleOpen(now);
    if (what === "message") core.handleMessage(Buffer.from(words[0], "hex"), now);
    if (what === "move") core.setInput({ move: { x: Number(words[0]), y: Number(words[1]) } });
    if (what === "push") result.beforePush = core.stats().corrections;
    try {
      if (what !== "sample") continue;
      const scene = core.sample(now);
      result.avatar = scene.find(core.avatar);
      result.setbacks.push(...["rolledBack", "restarted"].filter((flag) => scene[flag]));
    } catch (error) {
      result.failures.push(error.message);
    }
  }
  assert.equal(core.state, "joined");
  core.leave(transcript.at(-1)[1] / 1000);
  return { ...result, stats: core.stats(), afterPush: core.stats().corrections };
}

function run({ position }, { move }, { seconds }) {
  position.x += move.x * 6 * seconds;
  position.y += move.y * 6 * seconds;
}

const runners = transcriptOf("runners");

test("a TypeScript step is never corrected, until one push corrects it once", async () => {
  const steps = { fresh: 0, replayed: 0 };
  const { beforePush, afterPush, failures } = await replay(runners, (avatar, input, info) => {
    steps[info.isReplay ? "replayed" : "fresh"] += 1;
    run(avatar, input, info);
  });
  assert.deepEqual([beforePush, afterPush, failures], [0, 1, []]);
  // The match lasts 64 s, at 60 ticks a second.
  assert.ok(Math.abs(steps.fresh - 64 * 60) < 60 && steps.replayed > steps.fresh, JSON.stringify(steps));
});

test("the arena's C++ rules run along walls uncorrected, until one push corrects them once", async () => {
  const { beforePush, afterPush, failures } = await replay(
    transcriptOf("arena"),
    await loadStep(await arenaRules()),
  );
  assert.deepEqual([beforePush, afterPush, failures], [0, 1, []]);
});

test("a crash is told in one scene, and counted: as a rollback if the game saves, and else as a restart", async () => {
  const arena = await replay(transcriptOf("arena", "crash"), await loadStep(await arenaRules()));
  assert.deepEqual([arena.setbacks, arena.stats.rollbacks, arena.stats.restarts], [["rolledBack"], 1, 0]);

  const { setbacks, stats, avatar } = await replay(transcriptOf("runners", "crash"), run);
  assert.deepEqual([setbacks, stats.rollbacks, stats.restarts], [["restarted"], 0, 1]);
  assert.ok(avatar.position.x > 1);
});

test("a step may change stepped properties, and teleport", async () => {
  const { avatar } = await replay(runners.slice(0, 200), (stepped) => {
    Object.assign(stepped, { health: 3, items: ["é"], secret: "s", teleports: 9 });
  });
  assert.deepEqual([avatar.health, avatar.items, avatar.secret, avatar.teleports], [3, ["é"], "s", 9]);
});

for (const [name, mistake, message] of [
  ["throws", () => assert.fail("oops"), /step failed: oops/],
  ["samples", (_, core) => core.sample(0), /must not call its client/],
  ["leaves", (_, core) => core.leave(0), /must not call its client/],
  [
    "makes a NaN",
    ({ position }) => Object.assign(position, { x: NaN }),
    /position.x must be a finite number/,
  ],
  [
    "overfills a list",
    (avatar) => Object.assign(avatar, { items: Array(1e5).fill("") }),
    /'items'.*too large/,
  ],
]) {
  test(`a step that ${name} is reported once, and the client carries on`, async () => {
    let calls = 0;
    const { failures, avatar } = await replay(runners.slice(0, 400), (stepped, input, info, core) => {
      run(stepped, input, info);
      if (++calls === 50) mistake(stepped, core);
    });
    assert.equal(failures.length, 1);
    assert.match(failures[0], message);
    assert.ok(avatar.position.x > 10);
  });
}

test("names a module that is not a step, or is another game's", async () => {
  await assert.rejects(loadStep(Uint8Array.of(1, 2)), /could not be loaded as WebAssembly.*: \S/);
  const step = await loadStep(await arenaRules());
  const info = { seconds: 1, isReplay: false };
  assert.throws(() => step({ kind: "runner" }, {}, info), /schema: it steps a fighter, not a runner/);
  assert.throws(() => step({ kind: "fighter" }, {}, info), /schema: position must be an object/);
});
