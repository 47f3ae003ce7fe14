import assert from "node:assert/strict";
import { test } from "node:test";
import { TestRoom } from "tickwire/testing";
import { load } from "./load.mjs";

const { default: dungeon } = await load("dungeon/game");

const named = (name) => ({ options: { name } });
const bagOf = (player, hero = player.avatar) => player.view().find(hero).bag;
const seenBy = (player, wanted) => player.view().entities.filter(({ kind }) => kind === wanted);
const afterPotion = [
  { item: "coin", count: 15 },
  { item: "potion", count: 1 },
];

test("the shop sells what a hero can pay for, to a bag that only the hero sees", async () => {
  const room = new TestRoom(dungeon);
  const [ann, bob] = [await room.join(), await room.join()];
  assert.deepEqual(await ann.request("buy", { item: "potion" }), { coinsLeft: 15 });
  await assert.rejects(ann.request("buy", { item: "sword" }), /You need 25 more coins/);
  await assert.rejects(ann.request("drink"), /You are not hurt/);
  assert.deepEqual([bagOf(ann), bagOf(bob, ann.avatar)], [afterPotion, []]);

  room.world.at(bob.avatar).position.x += 3.2;
  await assert.rejects(bob.request("buy", { item: "potion" }), /Stand on the shop's carpet/);
});

test("a monster is seen only from its own chamber, drops loot, and comes back", async () => {
  const room = new TestRoom({ ...dungeon, tickRate: 10 });
  const [ann, bob] = [await room.join(), await room.join()];
  const monsters = () => room.world.entities.filter(({ kind }) => kind === "monster");
  const [{ id, position }, { length }] = [monsters()[1], monsters()];
  room.world.at(ann.avatar).position = { x: position.x - 0.8, y: position.y };
  await room.step(0);
  assert.deepEqual([ann.view().find(id)?.species, bob.view().find(id)], ["slime", undefined]);

  ann.setInput({ attack: true });
  await room.step(10);
  assert.deepEqual([ann.view().find(id), seenBy(ann, "loot").length], [undefined, 1]);
  ann.leave();
  assert.equal(monsters().length, length - 1);
  await room.step(450);
  assert.equal(monsters().length, length);
});

test("a hero's bag and the shop's stock outlast the room, and the shop then restocks", async () => {
  const game = { ...dungeon, tickRate: 10 };
  const first = new TestRoom(game);
  await (await first.join(named("Ann"))).request("buy", { item: "potion" });
  await first.close();

  const second = new TestRoom(game);
  await second.restore(await first.save());
  const ann = await second.join(named("Ann"));
  assert.deepEqual([bagOf(ann), ann.view().room.offers[0].count], [afterPotion, 2]);
  await second.step(300);
  assert.equal(ann.view().room.offers[0].count, 3);
});
