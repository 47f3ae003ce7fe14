import assert from "node:assert/strict";
import { test } from "node:test";
import { createInterpolator } from "tickwire";

const ball = { position: "vec2" };
const smoothing = { method: "interpolate", jitterMarginMs: 0 };
const stateAt = (frame, x = frame) => ({ frame, entities: [{ id: 1, position: { x, y: 0 } }] });
const xAt = (interpolator, nowMs) => interpolator.sample(nowMs).entities[0].position.x;

/** Frames 0 and 3 have arrived on time, so the picture is halfway between them 75 ms after the origin. */
async function underWay(originMs = 0) {
  const interpolator = await createInterpolator({ entities: { ball }, smoothing });
  interpolator.push(stateAt(0), originMs);
  interpolator.push(stateAt(3), originMs + 50, 80);
  return interpolator;
}

test("draws between states, on a clock of any origin", async () => {
  for (const originMs of [0, -1e6, 1.7e12]) {
    const interpolator = await underWay(originMs);
    assert.equal(xAt(interpolator, originMs + 75), 1.5);
    const { delayMs, roundTripMs, bufferDepth, guessingMs, stale } = interpolator.stats;
    assert.deepEqual([delayMs, roundTripMs, bufferDepth, guessingMs, stale], [50, 80, 1, 0, false]);
  }
});

test("a value of every type comes back as it was pushed", async () => {
  const values = {
    string: "é🙂",
    scalar: 1.25,
    "integer[]": [1, -2],
    vec3: { x: 1, y: 2, z: 3 },
    bytes: Uint8Array.of(0, 255),
    angle: 1,
    quaternion: { x: 0, y: 1, z: 0, w: 0 },
    "string[]": ["a", ""],
    integer: -7,
    boolean: true,
    "boolean[]": [false, true],
    "bytes[]": [Uint8Array.of(1)],
  };
  const keyed = (pick) =>
    Object.fromEntries(Object.entries(values).map((entry, i) => [`p${i}`, entry[pick]]));
  const interpolator = await createInterpolator({
    entities: { ball, box: keyed(0) },
    room: { $id: "string" },
  });
  assert.deepEqual(interpolator.sample(0).entities, []);
  const box = { id: 0, kind: "box", teleports: 2, ...keyed(1) };
  interpolator.push({ frame: 9, entities: [{ ...box, extra: NaN }], room: { $id: "hall" } }, 0);
  const scene = interpolator.sample(0);
  assert.deepEqual(JSON.parse(JSON.stringify(scene.spawned)), JSON.parse(JSON.stringify([box])));
  assert.equal(scene.room.$id, "hall");
});

test("a stale state is ignored, and an unfit one is named and changes nothing", async () => {
  const interpolator = await underWay();
  interpolator.push(stateAt(3, 99), 60);
  interpolator.push(stateAt(0, 99), 60);
  const [entity] = stateAt(6).entities;
  const holding = (...entities) => ({ frame: 6, entities });
  for (const [state, message, nowMs = 60, roundTripMs] of [
    [stateAt(6, NaN), /state.entities\[0\]: position.x must be a finite number, not NaN/],
    [stateAt(6, "1"), /position.x must be a finite number, not "1"/],
    [stateAt(6, 1e200), /entity 1: property 'position' of '\w+' is beyond/],
    [stateAt(6.5), /state.frame must be a whole number/],
    [{ frame: 6 }, /state.entities must be an array/],
    [holding(entity, { id: 2 }), /entities\[1\]: position must be an object, not undefined/],
    [holding({ ...entity, id: "a" }), /id must be a whole number/],
    [holding({ ...entity, kind: "cube" }), /kind must be one of ball, not "cube"/],
    [holding(entity, entity), /entity 1: the id is used twice/],
    [stateAt(6), /nowMs must be a finite time/, Infinity],
    [stateAt(6), /on the same clock/, 1.7e12],
    [stateAt(6), /roundTripMs must be 0 or more/, 60, -1],
  ]) {
    assert.throws(() => interpolator.push(state, nowMs, roundTripMs), message);
  }
  assert.throws(() => interpolator.sample(NaN), /nowMs/);
  assert.equal(xAt(interpolator, 75), 1.5);
});

test("an unfit description or setting is refused in TypeScript's terms", async () => {
  for (const [options, message] of [
    [{ entities: { ball: { position: "vector" } } }, /entities.ball.position must be one of scalar, vec2/],
    [{ entities: { ball: { path: "vec2[]" } } }, /path cannot be "vec2\[]": write { type: "list"/],
    [{ entities: { ball: { id: "integer" } } }, /ball.id must be spelled "\$id"/],
    [{ sendEvery: 0 }, /sendEvery from 1 to tickRate/],
    [{ smoothing: { minDiff: 2 } }, /smoothing: minDiff must be from -100 to 1 send intervals$/],
    [{ smoothing: { maxGuessMs: -1 } }, /maxGuessMs must be from 0 to 10000$/],
    [
      { smoothing: { kinds: { ball: { catchUpRate: 0 } } } },
      /catchUpRate must be from 1 to 100, for kind 'ball'/,
    ],
    [{ smoothing: { kinds: { car: {} } } }, /kind 'car' is not one of the schema's/],
  ]) {
    await assert.rejects(createInterpolator({ entities: { ball }, ...options }), message);
  }
});

test("each numeric setting reaches its namesake in C++", async () => {
  const interpolator = await underWay();
  const refusal = await createInterpolator({ entities: {}, smoothing: { "?": 1 } }).catch(String);
  const settings = refusal
    .split("; it has ")[1]
    .split(", ")
    .filter((key) => !/^(kinds|method|zUp|.*Property)$/.test(key));
  assert.ok(settings.length > 20);
  for (const key of settings) {
    assert.throws(() => interpolator.setSmoothing({ [key]: 1e9 }), new RegExp(` ${key} must be from`));
  }
});

test("a kind can be given its own method while running", async () => {
  const interpolator = await createInterpolator({ entities: { ball, car: ball }, smoothing });
  interpolator.setSmoothing({ ...smoothing, kinds: { car: { method: "reckon" } } });
  for (let frame = 0; frame <= 120; frame += 3) {
    const entities = ["ball", "car"].map((kind, id) => ({ id, kind, position: { x: frame, y: 0 } }));
    interpolator.push({ frame, entities }, (frame / 3) * 50);
    interpolator.sample((frame / 3) * 50);
  }
  const drawn = interpolator.sample(2025).entities.map(({ position }) => Math.round(position.x * 10) / 10);
  assert.deepEqual(drawn, [118.5, 121.5]);
});

test("after a reset, lower frames are drawn and the scene says that it resynced", async () => {
  const interpolator = await underWay();
  interpolator.sample(75);
  interpolator.reset();
  interpolator.push(stateAt(0, 42), 100);
  assert.deepEqual([interpolator.sample(100).resynced, interpolator.sample(101).resynced], [true, false]);
  assert.equal(xAt(interpolator, 102), 42);

  interpolator.dispose();
  interpolator.dispose();
  assert.throws(() => interpolator.sample(103), /the interpolator has been disposed of/);
});
