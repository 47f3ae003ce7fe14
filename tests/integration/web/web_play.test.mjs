import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { test } from "node:test";
import { connect, listRooms, loadStep } from "tickwire";
import { startRelay } from "../../support/relay.mjs";
import { eventually, startServer } from "../../support/server.mjs";

const rules = await loadStep(await readFile(new URL("../../../build/wasm/bin/arena.wasm", import.meta.url)));

async function serve(t) {
  const server = await startServer();
  t.after(() => server.stop());
  return server;
}

/** A player in an arena without bots. `draw` samples, and adds the scene's events to `events`. */
async function play(t, url, options = {}) {
  const joinOptions = { name: "first", bots: "0" };
  const client = await connect(url, { game: "arena", room: "duel", joinOptions, ...options });
  t.after(() => client.leave());
  const events = [];
  function draw() {
    const scene = client.sample();
    assert.equal(scene.eventsLost, false);
    events.push(...scene.events);
    return scene.find(client.avatar);
  }
  const until = (condition) => eventually(() => draw() && condition());
  return { client, events, draw, until, avatar: await eventually(draw) };
}

test("a predicting player is not corrected, and each press starts one effect and one shot", async (t) => {
  let effects = 0;
  function step(avatar, input, info) {
    rules(avatar, input, info);
    if (input.fire && !info.isReplay) effects += 1;
  }
  const { client, events, until, avatar } = await play(t, (await serve(t)).wsUrl, {
    prediction: { step },
    network: { latencyMs: 75, jitterMs: 30 },
  });
  for (let shots = 1; shots <= 4; shots++) {
    client.setInput({ move: { x: shots % 2 ? 1 : -1, y: 0.5 } });
    client.press("fire");
    await until(() => events.length === shots && avatar.reload <= 0);
  }
  assert.deepEqual([effects, client.stats.corrections], [4, 0]);
  assert.ok(events.every(({ kind, shooter }) => kind === "shot" && shooter === avatar.id));
});

test("a connection cut for 3 s resumes with the same entity, and no event lost or repeated", async (t) => {
  const server = await serve(t);
  const relay = await startRelay(t, server);
  const unlucky = await play(t, relay.wsUrl);
  const shooter = await play(t, server.wsUrl, { joinOptions: { name: "second" } });
  const until = (condition) => shooter.until(() => unlucky.draw() && condition());
  assert.equal(unlucky.avatar.name, "first");

  // Away from the other, who would otherwise die.
  const away = (axis) => 2 * shooter.avatar.position[axis] - unlucky.avatar.position[axis];
  shooter.client.setInput({ fire: true, aim: { x: away("x"), y: away("y") } });
  await until(() => unlucky.events.length >= 2);
  relay.cut();
  setTimeout(relay.mend, 3000);
  unlucky.client.send("rename", { name: "back" });
  await until(() => unlucky.client.stats.resumes === 1 && unlucky.avatar.name === "back");

  // A last shot in another direction marks the end of both lists.
  const fired = shooter.events.length;
  const last = shooter.events.at(-1).to;
  shooter.client.setInput({ aim: { x: last.x + 50, y: last.y + 70 } });
  const end = ({ events }) => events.findIndex(({ to }, index) => index >= fired && to?.x !== last.x);
  await until(() => end(shooter) > 0 && end(unlucky) > 0);
  assert.deepEqual(unlucky.events.slice(0, end(unlucky) + 1), shooter.events.slice(0, end(shooter) + 1));
  assert.equal(unlucky.draw(), unlucky.avatar);
});

test("lists the open rooms, and names an address that has none", async (t) => {
  const { wsUrl, httpUrl } = await serve(t);
  await play(t, wsUrl);
  const duel = async () => (await listRooms(wsUrl, { game: "arena" })).find(({ name }) => name === "duel");
  await eventually(async () => (await duel())?.players === 1);
  await assert.rejects(listRooms(`${httpUrl}/none?key=secret`), /\/none\/rooms: status 404$/);
  await assert.rejects(loadStep(`${httpUrl}/none.wasm`), /\/none.wasm: status 404$/);
});
