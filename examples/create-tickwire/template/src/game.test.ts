// The real rules in a real room, on a fake clock and with no server.
import assert from "node:assert/strict";
import { test } from "node:test";
import { TestRoom } from "tickwire/testing";
import game from "./game.ts";

async function twoPlayers() {
  const room = new TestRoom(game);
  const ann = await room.join();
  const bob = await room.join();
  const puckOf = (player: typeof ann) => room.world.at(player.avatar, "puck");
  return { room, ann, bob, puckOf };
}

test("a player sees another move", async () => {
  const { room, ann, bob } = await twoPlayers();
  ann.setInput({ move: { x: 0, y: 1 } });
  await room.step(20);

  const seen = bob.view().find(ann.avatar);
  assert.ok(seen && seen.position.y > 0);
});

test("the star is worth a point", async () => {
  const { room, ann, puckOf } = await twoPlayers();
  puckOf(ann).position = { x: 0, y: 0 };
  await room.step(1);

  assert.equal(puckOf(ann).score, 1);
});

test("a push counts even if the rules are replaced before the fall", async () => {
  const { room, ann, bob, puckOf } = await twoPlayers();
  Object.assign(puckOf(ann), { position: { x: 1, y: 3 }, velocity: { x: 10, y: 0 } });
  puckOf(bob).position = { x: 2, y: 3 };
  await room.step(1);

  await room.restore(await room.save());
  puckOf(bob).position = { x: 1000, y: 0 };
  await room.step(1);

  assert.equal(puckOf(ann).score, 2);
});
