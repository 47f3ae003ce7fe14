// What only the kit does. tests/integration/testing compares the rest with the server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { CloseCode } from "tickwire";
import { TestRoom } from "tickwire/testing";

const schema = {
  entities: { hero: { x: "scalar", names: { type: "string[]", maxLength: 2 } } },
  input: { move: { type: "scalar", min: -1, max: 1 }, fire: "boolean" },
  events: { say: { text: "string" } },
  requests: { ask: { reply: { frame: "integer" } } },
};

/** Each player has a hero, who moves by 1 in each frame. `more` adds to the rules. */
function gameWith(more = () => {}, options = {}) {
  const create = (world) => ({
    join(player) {
      player.avatar = world.spawn("hero").id;
    },
    leave: (player) => world.despawn(player.avatar),
    applyInput(player, { move }) {
      world.at(player.avatar).x += move;
    },
    ...more(world),
  });
  return { game: "walk", schema, create, ...options };
}

test("each step plays exactly its frames, and leaves the players up to date", async () => {
  const room = new TestRoom(gameWith());
  const ann = await room.join();
  ann.setInput({ move: 1 });
  const before = ann.view();
  for (const [frames, total] of [
    [undefined, 1],
    [0, 1],
    [7, 8],
  ]) {
    await room.step(frames);
    assert.deepEqual([room.world.frame, ann.view().find(ann.avatar, "hero").x], [total, total]);
  }
  assert.equal(before.entities[0].x, 0);
  assert.equal(ann.view().find(ann.avatar, "rock"), undefined);
});

test("a room with no tick keeps the test's time, and not the real one", async (t) => {
  let now = 0;
  t.mock.method(performance, "now", () => (now += 1000));
  const fired = [];
  const create = (world) => {
    world.setTimer("bell", 60_000);
    return { handleTimer: () => fired.push(world.frame) };
  };
  const room = new TestRoom({ game: "quiet", schema, tickRate: 10, create });
  await room.step(599);
  assert.deepEqual([room.world.frame, fired], [599, []]);
  await room.step();
  assert.deepEqual(fired, [600]);
});

test("the seed decides what the world draws", async () => {
  const draws = async (seed) => {
    const drawn = [];
    const game = gameWith((world) => ({ tick: () => drawn.push(world.random()) }));
    await new TestRoom(game, { seed }).step(3);
    return drawn;
  };
  assert.deepEqual(await draws(), await draws());
  assert.notDeepEqual(await draws(), await draws(2));
});

test("the rules get a player's events in order, two in a frame", async () => {
  const heard = [];
  const room = new TestRoom(
    gameWith((world) => ({ handleEvent: (_, e) => heard.push(e.text + world.frame) })),
  );
  const ann = await room.join();
  for (const text of "abcde") ann.send("say", { text });
  await room.step(2);
  ann.leave();
  assert.deepEqual(heard, ["a1", "b1", "c2", "d2", "e2"]);
});

for (const rule of [
  "admit",
  "join",
  "applyInput",
  "handleEvent",
  "handleRequest",
  "tick",
  "canSee",
  "save",
]) {
  for (const isAsync of ["canSee", "save"].includes(rule) ? [false] : [false, true]) {
    test(`the very error that ${isAsync ? "an async" : "the rule"} ${rule} throws fails the test`, async () => {
      const error = new Error("a bug");
      const fail = () => {
        throw error;
      };
      const game = gameWith(() => ({ [rule]: isAsync ? async () => fail() : fail }), { onError() {} });
      let room;
      const play = async () => {
        room = new TestRoom(game);
        const ann = await room.join();
        ann.send("say");
        await ann.request("ask");
      };
      await assert.rejects(play, (thrown) => thrown === error);
      if (room) await assert.rejects(room.step(), (thrown) => thrown === error);
    });
  }
}

test("an unfit value, a change past a limit and an unfit save each fail the test, and are named", async () => {
  const room = new TestRoom(gameWith());
  const hero = room.world.spawn("hero");
  await room.step();
  hero.names.push("a", "b", "c");
  await assert.rejects(room.step(), { name: "RangeError", message: /hero 1: names has 3 items/ });
  await room.step();
  assert.deepEqual(hero.names, []);
  hero.x = Number.NaN;
  await assert.rejects(room.step(), /hero 1: x must be a finite number/);

  const saving = new TestRoom(gameWith((world) => ({ save: () => (world.frame > 0 ? { next() {} } : {}) })));
  await assert.rejects(saving.step(60), /save\(\)\.next is a function/);
});

test("what the server or the game would refuse is refused", async () => {
  const checkOptions = ({ map }) => (map === "cave" ? undefined : `no map ${map}`);
  const game = gameWith(undefined, { checkOptions });
  assert.throws(() => new TestRoom(game, { options: { map: "moon" } }), { reason: "no map moon" });
  assert.deepEqual(new TestRoom(game, { options: { map: "cave" } }).world.options, { map: "cave" });

  const refused = (changes) => new TestRoom(gameWith(undefined, changes));
  await assert.rejects(
    refused({ schema: { ...schema, view: { radius: 5 } } }).join(),
    /the view needs a kind/,
  );
  await assert.rejects(refused({ sendEvery: 100 }).step(), /the rates are out of range/);
});

test("a mistake in the test is named, and changes nothing", async () => {
  const room = new TestRoom(gameWith());
  const [ann, watcher] = [await room.join(), await room.join({ spectator: true })];
  ann.setInput({ move: 1 });
  for (const [mistake, message] of [
    [() => new TestRoom(gameWith(), { map: "cave" }), /has no "map"/],
    [() => room.join({ options: { level: 3 } }), /options.level must be a string/],
    [() => room.step(0.5), /frames must be a whole number/],
    [() => room.save(), /give its rules a save/],
    [() => room.restore({}), /what save resolves to/],
    [() => ann.setInput({ move: -1, jump: true }), /has no "jump"/],
    [() => ann.setInput({ move: Number.NaN }), /move must be a finite number/],
    [() => ann.press("move"), /one of fire/],
    [() => ann.send("shout"), /no kind of event "shout"/],
    [() => ann.send("say", { text: "a".repeat(5000) }), /the limit is 4096/],
    [() => ann.request("buy"), /no kind of request "buy"/],
    [() => watcher.send("say"), /a spectator/],
  ])
    await assert.rejects(async () => mistake(), { name: "TypeError", message });
  await room.step();
  assert.equal(room.world.at(ann.avatar).x, 1);
  for (let i = 0; i < 256; i++) ann.send("say");
  assert.throws(() => ann.send("say"), /256 events are waiting/);
});

test("a player can send no more than a client can", async () => {
  const values = { text: { type: "string", maxLength: 9000 }, lines: "string[]" };
  const large = { ...schema, input: values, events: { say: values }, requests: { ask: { args: values } } };
  const ann = await new TestRoom({ game: "large", schema: large, create: () => ({}) }).join();
  const line = "a".repeat(4000);
  for (const send of [(v) => ann.setInput(v), (v) => ann.send("say", v), (v) => ann.request("ask", v)]) {
    await assert.rejects(async () => send({ text: line + line }), /4096 from a client/);
    await assert.rejects(async () => send({ lines: Array(5).fill(line) }), /at most 16 KiB/);
  }
  ann.send("say", { lines: Array(4).fill(line) });
});

test("rules that wait for something real take no frames", async () => {
  const game = gameWith((world) => ({
    admit: (request) => pause(20).then(request.accept),
    handleRequest: (_, request) => pause(20).then(() => request.reply({ frame: world.frame })),
  }));
  const ann = await new TestRoom(game).join();
  assert.deepEqual(await ann.request("ask"), { frame: 4 });
});

test("a request that is not awaited leaves the clock to the test", async () => {
  let open;
  const game = gameWith((world) => ({
    handleRequest(_, request) {
      open = request;
    },
    handleEvent: () => open.reply({ frame: world.frame }),
  }));
  const room = new TestRoom(game);
  const [ann, bob] = await Promise.all([room.join(), room.join()]);
  const reply = ann.request("ask");
  await room.step(10);
  bob.send("say");
  assert.deepEqual(await reply, { frame: 11 });
});

test("an answer that never comes times out in the room's time", async () => {
  const admit = (request) => void (request.isSpectator || request.accept());
  const room = new TestRoom(gameWith(() => ({ admit, handleRequest() {} })));
  const ann = await room.join();
  await assert.rejects(ann.request("ask", {}, { timeoutMs: 1000 }), { code: "timedOut" });
  assert.equal(room.world.frame, 60);
  await assert.rejects(room.join({ spectator: true }), { code: CloseCode.refused });
  assert.equal(room.world.frame, 660);
});

test("a player with lag rewinds to what it saw", async () => {
  const seen = [];
  const game = gameWith((world) => ({
    handleEvent: (player) => seen.push(world.rewind(player.seen, 1).x),
  }));
  const room = new TestRoom(game);
  const [ann, bob] = [await room.join(), await room.join({ lagMs: 100 })];
  ann.setInput({ move: 1 });
  await room.step(30);
  bob.send("say");
  await room.step();
  assert.deepEqual(seen, [25]);
});

test("restoring goes back to the save, whoever has come or gone since", async () => {
  const calls = [];
  const game = gameWith(
    (world) => ({
      save() {},
      handleRequest() {},
      handleTimer: (name) => calls.push(`${name} at ${world.frame}`),
      dispose: () => calls.push("dispose"),
    }),
    { graceMs: 1000 },
  );
  const room = new TestRoom(game);
  const [ann, bob] = [await room.join(), await room.join()];
  ann.setInput({ move: 1 });
  room.world.setTimer("bell", 500);
  await room.step(10);
  const saved = await room.save();
  bob.leave();
  const cy = await room.join();
  const lost = assert.rejects(ann.request("ask"), { code: "lost" });
  await room.step(10);

  await room.restore(saved);
  await lost;
  const places = () => ann.view().entities.map(({ id, x }) => `${id} at ${x}`);
  assert.deepEqual([room.world.frame, cy.id, places()], [10, 4, ["1 at 10", "2 at 0", "4 at 0"]]);
  await room.step(60);
  assert.deepEqual(places(), ["1 at 70", "4 at 0"]);
  await room.close();
  assert.deepEqual([calls, ann.closure.code], [["dispose", "bell at 30", "dispose"], CloseCode.roomClosed]);
});

test("an error of restore fails the test, and the save can be tried again", async () => {
  let error = new Error("an old format");
  const restore = async () => {
    if (error) throw error;
  };
  const room = new TestRoom(gameWith(() => ({ save() {}, restore })));
  const ann = await room.join();
  const saved = await room.save();
  await assert.rejects(room.restore(saved), (thrown) => thrown === error);
  error = undefined;
  await room.restore(saved);
  assert.equal(ann.view().entities.length, 1);
});
