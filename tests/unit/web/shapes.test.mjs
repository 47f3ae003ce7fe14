import assert from "node:assert/strict";
import { test } from "node:test";
import { createInterpolator } from "tickwire";

const smoothing = { method: "interpolate", jitterMarginMs: 0 };
const struct = (fields) => ({ type: "struct", fields });
const list = (of) => ({ type: "list", of });
const map = (of) => ({ type: "map", of });
const rarity = { type: "enum", values: ["common", "rare"] };
const item = struct({ id: "int64", kind: rarity, name: "string", path: list("vec2"), flags: "boolean[]" });

/** An interpolator for one kind, which is also the room's. */
async function interpolatorOf(properties) {
  const interpolator = await createInterpolator({
    entities: { thing: properties },
    room: properties,
    smoothing,
  });
  const push = (frame, values) =>
    interpolator.push({ frame, room: values, entities: [{ id: 1, ...values }] }, (frame * 50) / 3);
  return { interpolator, push };
}

test("every shape comes back as it was pushed", async () => {
  const sword = { id: -(2n ** 63n), kind: "rare", name: "é🙂", path: [{ x: 1, y: 2 }], flags: [true] };
  const rope = { id: 2n ** 63n - 1n, kind: "common", name: "", path: [], flags: [] };
  const values = {
    before: "first",
    body: { hand: sword, alive: true },
    account: 76561198012345679n,
    rank: "rare",
    bag: [sword, rope],
    grid: [[1, -2], []],
    // In the order of their UTF-8, which is not JavaScript's order of strings.
    chests: new Map([
      ["", []],
      ["__proto__", [rope]],
      ["\uffee", []],
      ["🙂", [sword]],
    ]),
    after: 7,
  };
  const { interpolator, push } = await interpolatorOf({
    before: "string",
    body: struct({ hand: item, alive: "boolean" }),
    account: "int64",
    rank: rarity,
    bag: list(item),
    grid: list(list("integer")),
    chests: map(list(item)),
    after: "integer",
  });
  push(0, { ...values, chests: new Map([...values.chests].reverse()) });

  const scene = interpolator.sample(100);
  const { id, kind, teleports, ...drawn } = scene.entities[0];
  assert.deepEqual(drawn, values);
  assert.deepEqual({ ...scene.room }, values);
  assert.deepEqual([...drawn.chests.keys()], [...values.chests.keys()]);
});

test("a struct's fields are smoothed, but not stepped ones, and not items", async () => {
  const { interpolator, push } = await interpolatorOf({
    arm: struct({ tip: "vec2", reach: "scalar", tile: { type: "vec2", stepped: true } }),
    base: { ...struct({ height: "scalar" }), stepped: true },
    path: list("scalar"),
  });
  const at = (x) => ({
    arm: { tip: { x, y: 0 }, reach: x, tile: { x, y: 0 } },
    base: { height: x },
    path: [x],
  });
  const xsAt = (nowMs) => {
    const { arm, base, path } = interpolator.sample(nowMs).entities[0];
    return [arm.tip.x, arm.reach, arm.tile.x, base.height, path[0]];
  };
  push(0, at(0));
  push(3, at(3));
  assert.deepEqual(xsAt(75), [1.5, 1.5, 0, 0, 0]);
  push(6, at(6));
  assert.deepEqual(xsAt(125), [4.5, 4.5, 3, 3, 3]);
});

test("a list is the same array until it changes, and may have 10,000 items", async () => {
  const { interpolator, push } = await interpolatorOf({ x: "scalar", path: list("vec2") });
  const path = Array.from({ length: 10_000 }, (_, x) => ({ x, y: 1 }));
  push(0, { x: 0, path });
  const first = interpolator.sample(0).entities[0].path;
  assert.deepEqual(first, path);
  push(3, { x: 1, path });
  push(6, { x: 2, path });
  assert.equal(interpolator.sample(125).entities[0].path, first);
});

test("names what is wrong with a value, down to the field", async () => {
  const { push } = await interpolatorOf({ bag: { ...list(item), maxLength: 2 }, scores: map("integer") });
  const fine = { id: 1n, kind: "rare", name: "", path: [], flags: [] };
  for (const [mistake, message] of [
    [{ bag: [fine, { ...fine, id: 1 }] }, /bag\[1\].id must be a bigint from -2\^63 to 2\^63 - 1, not 1/],
    [{ bag: [{ ...fine, id: 2n ** 63n }] }, /bag\[0\].id must be a bigint/],
    [{ bag: [{ ...fine, kind: "epic" }] }, /bag\[0\].kind must be one of common, rare, not "epic"/],
    [{ bag: [{ ...fine, path: [{ x: 1 }] }] }, /bag\[0\].path\[0\].y must be a finite number/],
    [{ bag: [null] }, /bag\[0\] must be an object, not null/],
    [{ bag: [fine, fine, fine] }, /'bag' is too large: it has 3 items, and the limit is 2/],
    [{ bag: [{ ...fine, name: "x".repeat(65_537) }] }, /'bag\[0\].name' is too large: it has 65537 bytes/],
    [{ scores: { a: 1 } }, /scores must be a Map, not an object/],
    [{ scores: new Map([[1, 1]]) }, /each key of scores must be a string, not 1/],
    [
      { scores: new Map([["a", 2 ** 60]]) },
      /scores\[a\] must be a number within 2\^53 - 1 of 0, or else declared "int64"/,
    ],
  ]) {
    assert.throws(() => push(0, { bag: [], scores: new Map(), ...mistake }), { message });
  }
});

test("says what to write instead of a mistaken type", async () => {
  const deep = Array.from({ length: 9 }).reduce(list, "vec2");
  for (const [bag, message] of [
    [{ gold: "integer" }, /thing.bag has no type: write \{ type: "struct", fields: \{ ... \} \}/],
    [["vec2"], /thing.bag has no type: write \{ type: "list", of: ... \}/],
    ["vec2[]", /write \{ type: "list", of: "vec2" \}/],
    ["list", /thing.bag lacks "of": write \{ type: "list", of: ... \}/],
    [{ type: "enum", values: "a" }, /thing.bag.values must be an array of names/],
    [struct({}), /'bag': a struct needs a field/],
    [deep, /nest at most 8 deep/],
  ]) {
    await assert.rejects(createInterpolator({ entities: { thing: { bag } } }), { message });
  }
});
