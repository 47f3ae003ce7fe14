// How a host tells the rules of a mistake or a limit.
import assert from "node:assert/strict";
import { test } from "node:test";
import { host } from "tickwire/host";
import { eventually } from "../../support/server.mjs";
import { join, open, openRoom, startAcceptedHost, startFakeGateway } from "./fake_gateway.mjs";

const values = {
  height: "scalar",
  clamped: { type: "scalar", min: 0, max: 1 },
  count: "integer",
  account: "int64",
  mood: { type: "enum", values: ["calm", "angry"] },
  name: "string",
  story: { type: "string", maxLength: 100_000 },
  names: "string[]",
  bag: { type: "list", of: { type: "struct", fields: { name: "string", at: "vec2" } }, maxLength: 3 },
  prices: { type: "map", of: "integer" },
};
const schema = {
  entities: { thing: values },
  events: { news: values, ping: {} },
  requests: { ask: { reply: values } },
};
const ask = (request) => ({ handleRequest: { player: 1, request } });
const admit = (request) => ({ admit: { request } });

/** Each is the values, and the class and the start of the error that they cause. */
const mistakes = [
  [
    { names: Array(300).fill("") },
    RangeError,
    "names has 300 items, and the limit is 256; declare a maxLength of up to 65536",
  ],
  [
    { name: "é".repeat(2049) },
    RangeError,
    "name has 4098 bytes, and the limit is 4096; declare a maxLength of up to 1048576",
  ],
  [{ names: ["", "x".repeat(5000)] }, RangeError, "names[1] has 5000 bytes, and the limit is 4096"],
  [{ story: "x".repeat(100_001) }, RangeError, "story has 100001 bytes, and the limit is 100000"],
  [
    { bag: Array(4).fill({ name: "", at: { x: 0, y: 0 } }) },
    RangeError,
    "bag has 4 items, and the limit is 3",
  ],
  [
    { bag: [{ name: "x".repeat(65_537), at: { x: 0, y: 0 } }] },
    RangeError,
    "bag[0].name has 65537 bytes, and the limit is 65536",
  ],
  [{ bag: [{ name: "", at: { x: 1 } }] }, TypeError, "bag[0].at.y must be a finite number, not undefined"],
  [{ bag: [undefined] }, TypeError, "bag[0] must be an object, not undefined"],
  [{ height: -1e101 }, RangeError, "height is -1e+101, and the limit is -1e+100"],
  [
    { count: 2 ** 53 },
    RangeError,
    'count is 9007199254740992, but an integer is a number up to 2^53 - 1; for a bigint declare "int64"',
  ],
  [{ count: 76561198012345679n }, RangeError, "count is 76561198012345679, but an integer"],
  [{ count: "3" }, TypeError, 'count must be an integer, not "3"'],
  [{ account: 5 }, TypeError, "account must be a bigint, such as 5n, not 5"],
  [{ account: 2n ** 63n }, RangeError, "account is 9223372036854775808, but an int64 is from"],
  [{ mood: "sad" }, TypeError, 'mood must be one of calm, angry, not "sad"'],
  [
    { prices: { sword: 1 } },
    TypeError,
    "prices must be a Map, such as new Map(Object.entries(object)), not an object",
  ],
  [{ prices: new Map([[1, 1]]) }, TypeError, "prices's keys must be a string, not 1"],
  [{ prices: new Map([["axe", 0.5]]) }, TypeError, 'prices.get("axe") must be an integer, not 0.5'],
];

test("a call that is given an unfit or oversized value throws there, and leaves nothing behind", async (t) => {
  let request;
  const { world, line } = await openRoom(t, schema, { handleRequest: (_, asked) => (request = asked) });
  await line.turn([join(1), ask(1n)]);
  const calls = [
    ["thing 7", (given) => world.spawn("thing", given)],
    ["the event news", (given) => world.send(1, "news", given)],
    ["the event news", (given) => world.broadcast("news", given)],
    ["the event news", (given) => world.sendToGroup("red", "news", given)],
    ["the reply to ask", (given) => request.reply(given)],
  ];
  for (const [holder, call] of calls) {
    for (const [given, Class, cause] of mistakes) {
      assert.throws(
        () => call(given),
        (error) => error instanceof Class && error.message.startsWith(`${holder}: ${cause}`),
        cause,
      );
    }
    assert.throws(() => call({ bag: [{ nmae: "" }] }), /: bag\[0\] has no "nmae"; it has name, at$/);
  }

  request.reply({ clamped: 1e50, height: 1e20 });
  const { entities, events, replies, close } = await line.turn([]);
  assert.deepEqual([entities, events, replies.length, close, world.entities], [[], [], 1, undefined, []]);
});

test("a value that is given the wrong type in place closes the room, and is named", async (t) => {
  const worlds = [];
  const create = (world) => worlds.push(world) && {};
  const { line, errors } = await startAcceptedHost(t, { schema, create }, { revision: 1 });
  const more = [[{ teleports: -1 }, TypeError, "teleports must be a whole number from 0 up, not -1"]];
  const mistyped = [...mistakes, ...more].filter(([, Class]) => Class === TypeError);
  for (const [index, [given, , cause]] of mistyped.entries()) {
    const room = BigInt(index + 1);
    await line.turn([open], room);
    const thing = worlds[index].spawn("thing");
    await line.turn([], room);
    Object.assign(thing, given);
    assert.equal((await line.turn([], room)).close, "the game failed", cause);
    assert.ok(errors[index].includes(`failed: thing 7: ${cause}`), errors[index]);
  }
});

test("a value that passes a limit in place is put back, and is named once", async (t) => {
  const worlds = [];
  const create = (world) => worlds.push(world) && {};
  const { line, errors } = await startAcceptedHost(t, { schema, create }, { revision: 1 });
  for (const [index, [given, , cause]] of mistakes.filter(([, Class]) => Class === RangeError).entries()) {
    const room = BigInt(index + 1);
    await line.turn([open], room);
    const thing = worlds[index].spawn("thing", { count: 3, name: "Ann", names: ["Bo"], height: 2 });
    // First before the entity has been reported, and then after.
    for (const clamped of [0.25, 0.5]) {
      const expected = { ...structuredClone(thing), clamped };
      Object.assign(thing, structuredClone(given), { clamped });
      const { close, entities, changes } = await line.turn([], room);
      assert.deepEqual([close, thing], [undefined, expected], cause);
      assert.deepEqual((entities[0]?.values ?? changes).numbers.slice(0, 3), [2, clamped, 3]);
    }
    assert.equal(errors.length, index + 1);
    assert.ok(errors[index].includes(`undid a change: thing 7: ${cause}`), errors[index]);
  }
});

test("a list that is put back stays the rules' own, and an array that they assigned is left alone", async (t) => {
  const { world, line } = await openRoom(t, schema);
  const thing = world.spawn("thing", { names: Array(256).fill("a") });
  const { names } = thing;
  names.push("b");
  await line.turn([]);
  assert.equal(names.length, 256);
  names.length = 1;
  assert.deepEqual((await line.turn([])).changes.blobs[0].value.value.value.items.length, 1);

  const everyone = Array(300).fill("c");
  thing.names = everyone;
  await line.turn([]);
  assert.deepEqual([thing.names, everyone.length], [["a"], 300]);
});

test("a value that would overfill the room's state in place is put back, until there is space", async (t) => {
  let things;
  function create(world) {
    things = Array.from({ length: 42 }, () => world.spawn("thing"));
    return {};
  }
  const { line, errors } = await startAcceptedHost(t, { schema, create }, { revision: 1 });
  await line.turn([open]);
  const story = "x".repeat(100_000);
  for (const thing of things) thing.story = story;
  assert.equal((await line.turn([])).close, undefined);
  assert.deepEqual([things[40].story, things[41].story], [story, ""]);
  assert.match(errors[0], /thing 48: story would overfill the room's state, which has 420\d{4} bytes/);

  things[0].story = "";
  things[41].story = story;
  await line.turn([]);
  assert.equal(things[41].story, story);
});

test("the call that passes a snapshot's count or bytes of events throws, and the next snapshot has room", async (t) => {
  const { world, line } = await openRoom(t, schema);
  for (let count = 0; count < 4096; count++) world.broadcast("ping");
  assert.throws(() => world.send(1, "ping"), {
    name: "RangeError",
    message: "with the event ping, the next snapshot has 4097 events, and the limit is 4096",
  });
  assert.equal((await line.turn([])).events.length, 4096);

  const tell = () => world.broadcast("news", { story: "x".repeat(100_000) });
  for (let count = 0; count < 5; count++) tell();
  assert.throws(tell, /the next snapshot has 600\d{3} bytes of events, and the limit is 524288$/);
  assert.equal((await line.turn([])).events.length, 5);
  tell();
});

test("a spawn that passes the room's limits throws, until something is despawned", async (t) => {
  const { world, line } = await openRoom(t, schema);
  const spawn = () => world.spawn("thing", { story: "x".repeat(100_000) });
  for (let count = 0; count < 41; count++) spawn();
  const full = /^RangeError: with thing 48, the room's state has 420\d{4} bytes, and the limit is 4194304$/;
  assert.throws(spawn, full);
  assert.equal((await line.turn([])).entities.length, 41);
  assert.throws(spawn, full);
  world.despawn(7);
  spawn();

  const create = (small) => [1, 2, 3].map(() => small.spawn("thing"));
  const other = await startAcceptedHost(t, { schema, create }, { revision: 1 });
  await other.line.turn([{ open: { name: "hall", maxEntities: 2 } }]);
  assert.match(other.errors[0], /a room holds at most 2 entities$/);
});

test("a group's name from a player fails where the rules use it", async (t) => {
  const asked = [];
  const rules = { admit: (request) => asked.push(request), join: (player) => asked.push(player) };
  const { world, line } = await openRoom(t, schema, rules);
  await line.turn([admit(1n), join(1)]);
  const [request, player] = asked;
  const rule = /must be 1 to 64 of A-Z, a-z, 0-9, _ and -, not "red team"$/;
  assert.throws(() => (player.groups = ["red team"]), rule);
  assert.throws(() => (player.groups = "red"), /player.groups must be an array of names, not "red"$/);
  assert.throws(
    () => (player.groups = Array(17).fill("a")),
    /player.groups has 17 names, and the limit is 16$/,
  );
  assert.throws(() => world.setGroup(world.spawn("thing").id, "red team"), rule);
  assert.throws(() => world.sendToGroup("red team", "ping"), rule);
  request.groups.push("red team");
  assert.throws(() => request.accept(), rule);

  Object.assign(request, { groups: ["red"], seesAll: true }).accept();
  const { answers, close } = await line.turn([]);
  assert.deepEqual([answers[0].groups, answers[0].seesAll, close], [["red"], true, undefined]);
});

for (const [rules, cause] of [
  [() => ({ canSee: async () => false }), /canSee must return true or false, and not be async$/],
  [(world) => ({ canSee: () => world.spawn("thing") }), /canSee must not spawn$/],
  [
    () => ({
      join() {
        this.canSee = () => false;
      },
    }),
    /canSee must be among the rules from the start$/,
  ],
]) {
  test(`a canSee that cannot be trusted shows nothing, and closes the room: ${cause.source}`, async (t) => {
    const create = (world) => world.spawn("thing") && rules(world);
    const { line, errors } = await startAcceptedHost(t, { schema, create }, { revision: 1 });
    const { close, entities, changes } = await line.turn([open, join(1)]);
    assert.deepEqual([close, entities, changes.seats], ["the game failed", [], []]);
    assert.match(errors[0], cause);
  });
}

test("warns once of a rule with another library's name, and plays on", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  class Rules {
    onJoin() {}
    handle_event() {}
    onHit() {}
    handleRequets() {}
    aplyInput() {}
    kick() {}
    onLeave() {}
    leave() {}
  }
  const { line, errors } = await startAcceptedHost(t, { create: () => new Rules() });
  for (const room of [1n, 2n]) assert.equal((await line.turn([open, join(1)], room)).close, undefined);
  assert.deepEqual(
    [errors, ...warn.mock.calls.map((call) => call.arguments[0])],
    [
      [],
      'pong: "onJoin" is not a rule, so Tickwire never calls it: name it "join"',
      'pong: "handle_event" is not a rule, so Tickwire never calls it: name it "handleEvent"',
      'pong: "handleRequets" is not a rule, so Tickwire never calls it: name it "handleRequest"',
      'pong: "aplyInput" is not a rule, so Tickwire never calls it: name it "applyInput"',
    ],
  );
});

test("names the mistake of an admit that returns its answer, and refuses if no answer can come", async (t) => {
  const warn = t.mock.method(console, "warn", () => {});
  const advice = /admit returned true or false.* call request.accept\(\) or request.refuse\(reason\)$/;
  const hasty = await openRoom(t, schema, { admit: async () => true });
  await hasty.line.turn([admit(1n)]);
  assert.match((await hasty.line.turn([])).answers[0].refusal, advice);
  assert.match(warn.mock.calls[0].arguments[0], advice);

  const requests = [];
  const patient = await openRoom(t, schema, { admit: (request) => requests.push(request) > 0 });
  assert.deepEqual((await patient.line.turn([admit(1n)])).answers, []);
  await eventually(() => warn.mock.callCount() === 2);
  requests[0].accept();
  assert.equal((await patient.line.turn([])).answers[0].refusal, undefined);
});

test("says what to write instead of an option or a type that will not do", async (t) => {
  const { url } = await startFakeGateway(t);
  for (const [options, message] of [
    [{ lingerMs: 86_400_000 }, "options.lingerMs must be from 0 to 3600000, which is an hour, not 86400000"],
    [{ graceMs: Infinity }, "options.graceMs must be from 0 to 3600000, which is an hour, not Infinity"],
    [
      { schema: { entities: { hero: { bag: [{ name: "string" }] } } } },
      /bag has no type: write { type: "list", of:/,
    ],
  ]) {
    await assert.rejects(host(url, { game: "pong", schema, create: () => ({}), ...options }), { message });
  }
});
