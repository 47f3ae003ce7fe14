import assert from "node:assert/strict";
import { test } from "node:test";
import { CloseCode } from "tickwire";
import { TestRoom } from "tickwire/testing";
import { load } from "./load.mjs";

const { default: football } = await load("football/game");

/** Four players, so that no bot moves, just after the kick-off. */
async function fullMatch(t) {
  const room = new TestRoom(football);
  t.after(() => room.close());
  const players = await Promise.all(
    ["Ann", "Bob", "Cy", "Di"].map((name) => room.join({ options: { name } })),
  );
  await room.step(90);
  return { room, players, ball: room.world.entities.find(({ kind }) => kind === "ball") };
}

test("players take the bots' places, and a bot takes over after the grace time", async (t) => {
  const { room, players } = await fullMatch(t);
  const [ann, bob] = players;
  const lineUp = () => ann.view().entities.flatMap(({ team, name }) => (team ? `${name} ${team}` : []));
  await assert.rejects(room.join(), { code: CloseCode.roomFull });
  bob.disconnect();
  await room.step(599);
  assert.deepEqual(lineUp(), ["Ann red", "Bob blue", "Cy red", "Di blue"]);
  await room.step();
  assert.deepEqual(lineUp(), ["Ann red", "Cog blue", "Cy red", "Di blue"]);
});

test("a shot from near the goal scores, and the other team kicks off", async (t) => {
  const { room, players, ball } = await fullMatch(t);
  const [ann, bob] = players;
  room.world.at(ann.avatar).position = { x: 10, y: 0 };
  ball.position = { x: 11.2, y: 0 };
  await room.step(0);
  ann.press("kick");
  await room.step(30);
  assert.deepEqual(
    bob.events.map(({ kind, by }) => [kind, by]),
    [
      ["kick", ann.avatar],
      ["goal", ann.avatar],
    ],
  );
  assert.deepEqual(bob.view().room.score, { red: 1, blue: 0 });
  await room.step(150);
  assert.equal(bob.view().room.phase, "kickOff");
  assert.equal(bob.view().find(bob.avatar).position.x, 2.2);
});

test("a kick at a ball that is out of reach does nothing", async (t) => {
  const { room, players } = await fullMatch(t);
  players[2].press("kick");
  await room.step(30);
  assert.deepEqual(players[2].events, []);
});

test("bots play the same match every time, and on after a restore", async (t) => {
  const play = async () => {
    const room = new TestRoom(football);
    t.after(() => room.close());
    const watcher = await room.join({ spectator: true });
    await room.step(300);
    await room.restore(await room.save());
    watcher.events.length = 0;
    await room.step(300);
    return watcher.events;
  };
  const events = await play();
  assert.ok(events.some(({ kind }) => kind === "kick"));
  assert.deepEqual(await play(), events);
});
