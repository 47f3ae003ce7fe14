import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { Core } from "../../../clients/web/dist/wasm/core.js";
import { loadEngine } from "../../../clients/web/dist/wasm/engine.js";

const writer = fileURLToPath(new URL("../../../build/tests/bin/write_transcript", import.meta.url));
const transcript = execFileSync(writer, { encoding: "utf8", maxBuffer: 1 << 27 })
  .trimEnd()
  .split("\n")
  .map((line) => {
    const [what, microseconds, ...words] = line.split(" ");
    return { what, now: Number(microseconds) / 1000, words };
  });

/** Gives the WebAssembly client what the native one was given, and calls `inspect` with each scene. */
async function replay(inspect) {
  const core = new Core(await loadEngine(), {
    game: "churn",
    smoothing: { method: "interpolate", delayMs: 70, maxSlew: 0.08 },
  });
  core.handleOpen(transcript[0].now);
  for (const { what, now, words } of transcript) {
    if (what === "message") core.handleMessage(Buffer.from(words[0].slice(1), "hex"), now);
    else if (what === "method")
      core.setSmoothing({ method: words[0], kinds: { awkward: { method: "lerp" } } });
    else inspect(core.sample(now), words);
  }
  assert.equal(core.state, "joined");
  core.leave(transcript.at(-1).now);
}

/** As write_transcript.cpp prints it. */
function spell(value) {
  if (typeof value === "string" || value instanceof Uint8Array)
    return [`x${Buffer.from(value).toString("hex")}`];
  if (Array.isArray(value)) return ["[", ...value.flatMap(spell), "]"];
  if (typeof value === "object") return Object.values(value).flatMap(spell);
  return [new BigUint64Array(Float64Array.of(Number(value)).buffer)[0].toString(16)];
}

const keys = {
  body: "mass position name velocity heading rotation score alive skin items flags tags keys".split(" "),
  awkward: ["$id", "$kind", "$teleports", "$__proto__", "constructor"],
};

function spellEntity(label, entity) {
  const values = keys[entity.kind].flatMap((key) => spell(entity[key]));
  return [label, `${entity.id}`, entity.kind, `${entity.teleports}`, ...values];
}

test("WebAssembly draws the same bits as the native client, by every method", async () => {
  const seen = { scenes: 0, kinds: new Set(), despawns: 0, teleports: 0 };
  await replay((scene, expected) => {
    const words = [
      ...spell({
        time: scene.time,
        resynced: scene.resynced,
        tide: scene.room.tide,
        phase: scene.room.phase,
      }),
      ...scene.entities.flatMap((entity) => spellEntity("entity", entity)),
      ...scene.spawned.flatMap(({ id }) => ["spawned", `${id}`]),
      ...scene.despawned.flatMap((entity) => spellEntity("despawned", entity)),
    ];
    assert.deepEqual(words, expected);

    seen.scenes += 1;
    seen.despawns += scene.despawned.length;
    for (const { kind, teleports } of scene.despawned) {
      seen.kinds.add(kind);
      seen.teleports += teleports;
    }
  });
  assert.ok(seen.scenes > 500 && seen.kinds.size === 2 && seen.despawns > 10 && seen.teleports > 10);
});

test("an entity and its vectors stay the same objects, and its lists do until they change", async () => {
  const copies = new Map();
  await replay((scene) => {
    for (const entity of scene.spawned) copies.set(entity, { ...entity });
    for (const entity of scene.entities) {
      const copy = copies.get(entity);
      assert.equal(scene.find(entity.id), entity);
      assert.equal(entity.position, copy.position);
      assert.equal(entity.items === copy.items, String(entity.items) === String(copy.items));
      copies.set(entity, { ...entity });
    }
    for (const entity of scene.despawned) {
      assert.equal(scene.find(entity.id), undefined);
      assert.ok(copies.delete(entity));
    }
    assert.equal(copies.size, scene.entities.length);
  });
});

test("later clients reuse the memory of those that have left", async () => {
  const { memory } = (await loadEngine()).exports;
  await replay(() => {});
  const size = memory.buffer.byteLength;
  for (let count = 0; count < 10; count++) await replay(() => {});
  assert.equal(memory.buffer.byteLength, size);
});
