import assert from "node:assert/strict";
import { test } from "node:test";
import { createInterpolator } from "tickwire";

const moods = ["calm", "cross"];
const entities = {
  fish: {
    name: "string",
    big: "int64",
    position: "vec2",
    mood: { type: "enum", values: moods },
    fin: { type: "struct", fields: { id: "angle", tags: "string[]", tip: "vec3" } },
    turn: "quaternion",
    length: "scalar",
    isFed: "boolean",
  },
  rock: { position: "vec3" },
};

function fishAt(id, frame) {
  const t = id + frame / 7;
  return {
    id,
    kind: "fish",
    teleports: Math.floor((frame + id) / 20),
    name: `fish ${id} at ${frame}`,
    big: 2n ** 60n + BigInt(frame),
    position: { x: t, y: t * t },
    mood: moods[frame % 2],
    fin: { id: Math.sin(t), tags: [], tip: { x: -t, y: 1, z: 2 * t } },
    turn: { x: 0, y: Math.sin(t), z: 0, w: Math.cos(t) },
    length: 3 * t,
    isFed: frame % 4 === 1,
  };
}

/** Fish and rocks with mixed ids, each of which comes and goes. */
function stateAt(frame) {
  const ids = Array.from({ length: 12 }, (_, id) => id).filter((id) => (frame + 5 * id) % 33 < 24);
  const rockAt = (id) => ({ id, kind: "rock", position: { x: id, y: frame, z: 0 } });
  return { frame, entities: ids.map((id) => (id % 3 === 0 ? rockAt(id) : fishAt(id, frame))) };
}

function rowOf(columns, row) {
  if (columns instanceof Float64Array) return columns[row];
  return Object.fromEntries(Object.entries(columns).map(([key, column]) => [key, rowOf(column, row)]));
}

function numbersOf({ id, teleports, position, mood, fin, turn, length, isFed }) {
  const coded = { mood: moods.indexOf(mood), isFed: Number(isFed), fin: { id: fin.id, tip: fin.tip } };
  return structuredClone({ id, teleports, position, turn, length, ...coded });
}

test("columns have the numbers that objects would have, while entities come, go and teleport", async () => {
  const plain = await createInterpolator({ entities });
  const tabled = await createInterpolator({ entities, columns: ["fish"] });
  const same = (actual, expected) => assert.deepEqual(structuredClone(actual), structuredClone(expected));
  let departures = 0;
  for (let frame = 0; frame < 120; frame++) {
    const nowMs = (1000 * frame) / 60;
    if (frame % 3 === 0) for (const each of [plain, tabled]) each.push(stateAt(frame), nowMs);
    const [expected, scene] = [plain.sample(nowMs), tabled.sample(nowMs)];
    const ofKind = (name) => expected.entities.filter(({ kind }) => kind === name);
    const columns = scene.columns("fish");

    same(
      Array.from(columns.id, (_, row) => rowOf(columns, row)),
      ofKind("fish").map(numbersOf),
    );
    same(scene.entities, ofKind("rock"));
    same([scene.spawned, scene.despawned], [expected.spawned, expected.despawned]);
    for (const fish of ofKind("fish")) same(scene.find(fish.id), fish);
    departures += scene.despawned.length;
  }
  assert.ok(departures > 20);
});

test("columns start empty, stay the same arrays, and outlive the growth of the engine's memory", async () => {
  const options = { entities: { dot: { position: "vec2" } }, columns: ["dot"] };
  const dots = (frame, length) => ({
    frame,
    entities: Array.from({ length }, (_, id) => ({ id, position: { x: frame, y: id } })),
  });
  const interpolator = await createInterpolator({ ...options, smoothing: { method: "interpolate" } });
  assert.equal(interpolator.sample(0).columns("dot").position.x.length, 0);
  interpolator.push(dots(0, 2), 0);
  const columns = interpolator.sample(0).columns("dot");

  const crowded = await createInterpolator(options);
  crowded.push(dots(0, 30_000), 0);
  crowded.dispose();
  assert.deepEqual([...columns.position.y], [0, 1]);

  interpolator.push(dots(3, 2), 50);
  assert.equal(interpolator.sample(500).columns("dot"), columns);
  assert.deepEqual([...columns.position.x], [3, 3]);
});

test("a kind that has no columns is named", async () => {
  const create = (columns) => createInterpolator({ entities, columns });
  await assert.rejects(create("fish"), /options.columns must be an array of kinds, not "fish"/);
  await assert.rejects(create(["fsh"]), /options.columns must be one of fish, rock, not "fsh"/);
  const scene = (await create(["fish"])).sample(0);
  assert.throws(() => scene.columns("rock"), /must be one that options.columns names, not "rock"/);
});
