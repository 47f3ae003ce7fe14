import assert from "node:assert/strict";
import { test } from "node:test";
import { CloseCode, connect } from "tickwire";
import { listRooms, watchRooms } from "tickwire/lobby";
import { predict } from "tickwire/predict";
import { Cluster } from "../../support/cluster.mjs";
import { eventually, startServer } from "../../support/server.mjs";
import { serveDuring } from "../harness.mjs";
import { hostDuring, playDuring, schema } from "../hosts/hosted_game.mjs";
import { compileSamples } from "../hosts/samples.mjs";

async function kept(t, joining) {
  const client = await joining;
  t.after(() => client.leave());
  return client;
}

const namesOf = (rooms) => rooms.map(({ name }) => name);

test("the menu of docs/rooms.md creates, lists and finds rooms", async (t) => {
  const server = await serveDuring(t);
  const load = compileSamples("rooms", server.wsUrl);
  const { game } = await load("host.js");
  t.after(() => game.stop());
  const menu = await load("menu.js");
  const pages = [];
  const closing = new AbortController();
  t.after(() => closing.abort());
  const showing = menu.showRooms((rooms) => pages.push(rooms), closing.signal);

  await assert.rejects(menu.createRoom("lava", false), {
    code: CloseCode.refused,
    reason: "there is no such map",
  });
  const secret = (await kept(t, menu.createRoom("ice", true))).room.name;
  assert.match(secret, /^[2-9B-Z]{6}$/);
  const { name } = (await kept(t, menu.createRoom("sand", false))).room;
  await eventually(() => pages.at(-1)?.[0]?.players === 1);
  const metadata = { map: "sand", phase: "waiting" };
  assert.deepEqual(pages.at(-1), [{ game: "duel", name, players: 1, capacity: 2, locked: false, metadata }]);

  for (const typed of ["AAAAAA", "K7 QX", "  "]) assert.equal(await menu.joinByCode(typed), undefined);
  assert.equal((await kept(t, menu.joinByCode(` ${secret.toLowerCase()}`))).sample().room.map, "ice");
  await kept(t, menu.joinByCode(name));
  await eventually(() => pages.at(-1).length === 0);
  closing.abort();
  await showing;

  const routes = ["/rooms", "/metrics", "/readyz"].map(async (path) =>
    (await fetch(server.httpUrl + path)).text(),
  );
  assert.doesNotMatch(JSON.stringify([pages, await Promise.all(routes)]), new RegExp(secret));
  assert.doesNotMatch(server.logs, /AAAAAA/);
});

test("an empty code joins no stranger's room", async (t) => {
  const server = await serveDuring(t);
  await kept(t, connect(server.wsUrl, { game: "arena" }));
  await assert.rejects(connect(server.wsUrl, { game: "arena", room: "", mustExist: true }), {
    code: CloseCode.roomNotFound,
  });
});

test("a list is paged and filtered, and says what is wrong with its options", async (t) => {
  const server = await serveDuring(t);
  const { game } = await hostDuring(t, server, { create: (world) => world.setMetadata(world.options) });
  const mode = "a+b & ü=%";
  for (const room of ["a", "b", "c"])
    await kept(t, connect(server.wsUrl, { game, room, create: room === "b" ? {} : { mode } }));
  await eventually(async () => (await listRooms(server.wsUrl)).length === 3);

  const first = await listRooms(server.wsUrl, { limit: 2 });
  assert.deepEqual(namesOf(first), ["a", "b"]);
  assert.deepEqual(namesOf(await listRooms(server.wsUrl, { limit: 2, after: first.at(-1) })), ["c"]);
  assert.deepEqual(namesOf(await listRooms(server.wsUrl, { game, filter: { mode } })), ["a", "c"]);
  await assert.rejects(listRooms(server.wsUrl, { limit: 501 }), /status 400, .* from 1 to 500/);
  await assert.rejects(listRooms(server.wsUrl, { filter: { size: 2 } }), /filter.size must be a string/);
  await assert.rejects(watchRooms(server.wsUrl, { filter: { a: "x".repeat(2000) } }).next(), {
    code: CloseCode.malformedMessage,
    reason: "a filter may have at most 1024 bytes, not 2001",
  });
});

test("a watch outlives a restart of the server", async (t) => {
  const first = await serveDuring(t);
  await kept(t, connect(first.wsUrl, { game: "arena", room: "before", reconnectForMs: 0 }));
  let second;
  for await (const rooms of watchRooms(first.wsUrl)) {
    if (namesOf(rooms).includes("after")) return assert.deepEqual(namesOf(rooms), ["after"]);
    if (second || rooms.length === 0) continue;
    await first.stop();
    second = await startServer(["--port", new URL(first.wsUrl).port]);
    t.after(() => second.stop());
    await kept(t, connect(second.wsUrl, { game: "arena", room: "after" }));
  }
});

test("past its limit, an address cannot tell a right code from a wrong one", async (t) => {
  const { wsUrl } = await serveDuring(t, ["--max-new-rooms-per-address", "4"]);
  const join = (room) => connect(wsUrl, { game: "arena", room, mustExist: true });
  const secret = (await kept(t, connect(wsUrl, { game: "arena", unlisted: true }))).room.name;
  await kept(t, connect(wsUrl, { game: "arena", room: "public" }));
  await eventually(async () => (await listRooms(wsUrl)).length === 1);

  let guesses = 0;
  const guess = () => join(`guess${++guesses}`).catch(({ code }) => code === CloseCode.addressLimit);
  await assert.rejects(join("guess"), { name: "ConnectionError", code: CloseCode.roomNotFound });
  await eventually(guess);
  // The limit allows one more every 15 s, which a slow machine may have waited.
  await eventually(
    async () =>
      (await guess()) &&
      join(secret).then(
        (client) => void client.leave(),
        ({ code }) => code === CloseCode.addressLimit,
      ),
  );
  assert.ok(guesses < 10);
  await kept(t, join("public"));
});

test("a host's metadata throws past its limits, and moves with the room and its options", async (t) => {
  const server = await serveDuring(t);
  const create = (world) => {
    world.setMetadata({ phase: "new", fresh: "yes" });
    return { save() {} };
  };
  const first = await hostDuring(t, server, { create });
  await playDuring(t, server, first, { create: { map: "ice" } });
  assert.throws(() => first.world.setMetadata({ a: "é".repeat(512) }), /1041 bytes, and the limit is 1024/);
  assert.throws(() => first.world.setMetadata({ phase: "x", score: 3 }), /score must be a string/);
  first.world.setMetadata({ phase: "play", fresh: "" });

  const second = await hostDuring(t, server, { game: first.game, create });
  await first.drain();
  await eventually(() => second.world?.metadata.phase === "play");
  assert.deepEqual([second.world.options, second.world.metadata], [{ map: "ice" }, { phase: "play" }]);
  second.world.setMetadata({ round: "2" });
  const [{ metadata }] = await eventually(async () => {
    const rooms = await listRooms(server.wsUrl, { filter: { round: "2" } });
    return rooms.length > 0 && rooms;
  });
  assert.deepEqual(metadata, { phase: "play", round: "2" });
});

test("a host may forbid clients to create rooms", async (t) => {
  const server = await serveDuring(t);
  const hosted = await hostDuring(t, server, { clientsCreateRooms: false });
  const { game } = hosted;
  await assert.rejects(connect(server.wsUrl, { game, create: {} }), { code: CloseCode.refused });
  await assert.rejects(connect(server.wsUrl, { game, room: "mine" }), { code: CloseCode.roomNotFound });
  assert.equal(hosted.world, undefined);
});

test("a client that predicts creates its rules with the room's options", async (t) => {
  const server = await serveDuring(t);
  const { game } = await hostDuring(t, server, { schema: { ...schema, predicted: ["runner"] } });
  const { room } = await kept(t, connect(server.wsUrl, { game, create: { map: "ice" } }));
  let options;
  const prediction = predict((world) => {
    ({ options } = world);
    return {};
  });
  const guest = await kept(t, connect(server.wsUrl, { game, room: room.name, prediction }));
  await eventually(() => guest.sample() && options);
  assert.deepEqual(options, { map: "ice" });
});

test("on NATS, a code works at once on another gateway", async (t) => {
  const cluster = await Cluster.start();
  t.after(() => cluster.stop());
  const [here, there] = cluster.gateways.map(({ wsUrl }) => wsUrl);
  for (let i = 0; i < 5; i++) {
    const creator = await connect(here, { game: "arena", unlisted: true });
    const guest = await connect(there, { game: "arena", room: creator.room.name, mustExist: true });
    await Promise.all([creator.leave(), guest.leave()]);
  }
  await assert.rejects(connect(there, { game: "arena", room: "AAAAAA", mustExist: true }), {
    code: CloseCode.roomNotFound,
  });
  assert.doesNotMatch(cluster.logs, /AAAAAA/);
});
