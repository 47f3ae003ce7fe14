// Requests and timers, as a host handles them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { join, openRoom, tick } from "./fake_gateway.mjs";

const schema = {
  entities: {},
  requests: { leave: {}, buy: { args: { count: "integer" }, reply: { gold: "integer", note: "string" } } },
};
const buy = (request, count) => ({
  handleRequest: { player: 4, request, kind: 1, args: { numbers: [count] } },
});

test("answers each request once, now or in a later report", async (t) => {
  const requests = [];
  const handleRequest = (player, request) => requests.push({ player: player.id, ...request });
  const { line } = await openRoom(t, schema, { handleRequest });
  assert.deepEqual((await line.turn([join(4), buy(1n, 2), buy(2n, 3), tick(1)])).replies, []);
  assert.deepEqual(
    requests.map(({ player, kind, args }) => [player, kind, args]),
    [
      [4, "buy", { count: 2 }],
      [4, "buy", { count: 3 }],
    ],
  );

  requests[1].fail("é".repeat(3000));
  requests[1].reply();
  requests[0].reply({ gold: 8 });
  requests[0].fail("too late");
  await line.receive("wake");
  const { replies } = await line.turn([]);
  assert.deepEqual(
    replies.map(({ player, request, kind, values, failure }) => [
      player,
      request,
      kind,
      values?.numbers,
      failure,
    ]),
    [
      [4, 2n, 1, undefined, "é".repeat(2048)],
      [4, 1n, 1, [8], undefined],
    ],
  );
});

test("fails a request at once if the rules take none", async (t) => {
  const { line } = await openRoom(t, schema);
  const { replies } = await line.turn([join(4), buy(1n, 2)]);
  assert.equal(replies[0].failure, "the game's rules have no handleRequest");
});

test("fires a timer with a copy of its data, unless it has since been replaced or cancelled", async (t) => {
  const fired = [];
  const rules = { tick() {}, handleTimer: (name, data) => fired.push([name, data, world.frame]) };
  const { world, line } = await openRoom(t, schema, rules);
  await line.turn([tick(10)]);
  const data = { loot: new Map([["gold", 5n]]) };
  world.setTimer("respawn", 60, "stale");
  world.setTimer("respawn", 100, data);
  world.setTimer("soon", 0);
  world.setTimer("never", 61);
  world.cancelTimer("never");
  world.cancelTimer("unknown");
  data.loot.clear();

  const { timers } = await line.turn([]);
  assert.deepEqual(
    timers.map(({ name, frame }) => `${name} ${frame}`),
    ["respawn 13", "respawn 15", "soon 11", "never 14", "never undefined"],
  );
  const due = timers.slice(0, 4).map(({ name, id, data }) => ({ handleTimer: { name, id, data } }));
  await line.turn([...due, due[1], tick(15)]);
  assert.deepEqual(fired, [
    ["respawn", { loot: new Map([["gold", 5n]]) }, 15],
    ["soon", undefined, 15],
  ]);
});

test("a timer that passes a limit throws where it is set", async (t) => {
  const { world, line } = await openRoom(t, schema);
  for (const [args, cause] of [
    [["", 1], /the timer's name must be at least one character/],
    [["é".repeat(33), 1], /the timer's name has 66 bytes, and the limit is 64$/],
    [["a", NaN], /the delay of the timer "a" must be a finite number, not NaN$/],
    [["a", 1e11], /the delay of the timer "a" has 100000000000 ms, and the limit is 31622400000$/],
    [["a", 1, "x".repeat(5000)], /the data of the timer "a" has 500\d bytes, and the limit is 4096$/],
    [["a", 1, () => {}], /could not be cloned/],
  ]) {
    assert.throws(() => world.setTimer(...args), cause);
  }
  for (let count = 0; count < 4096; count++) world.setTimer(`timer ${count}`, 1000);
  assert.throws(
    () => world.setTimer("a", 1),
    /with the timer "a", the room has 4097 timers, and the limit is 4096$/,
  );
  world.setTimer("timer 0", 2000);
  assert.equal((await line.turn([])).timers.length, 4097);
});
