import assert from "node:assert/strict";
import { test } from "node:test";
import { TestRoom } from "tickwire/testing";
import { load } from "./load.mjs";

const { default: racing } = await load("racing/game");
const { halfWidth } = await load("racing/track");

test("a driver knows its car's speed, and the others only its place", async () => {
  const room = new TestRoom(racing);
  const [ann, bob] = [await room.join(), await room.join()];
  const start = bob.view().find(ann.avatar);
  ann.setInput({ throttle: 1 });
  await room.step(120);
  const seen = bob.view().find(ann.avatar);
  assert.ok(ann.view().find(ann.avatar).speed > 10);
  assert.equal(seen.speed, 0);
  assert.notDeepEqual(seen.position, start.position);
});

test("a throttle beyond its range is no faster, and the barrier keeps a car on the road", async () => {
  const drive = async (throttle) => {
    const room = new TestRoom(racing);
    const ann = await room.join();
    ann.setInput({ throttle, steer: 1 });
    await room.step(300);
    return ann.view().find(ann.avatar);
  };
  const car = await drive(1);
  assert.ok(car.across > halfWidth / 2 && car.across < halfWidth, `${car.across} m across`);
  assert.deepEqual(await drive(50), car);
});

test("the race goes on from a save as it would have", async () => {
  const room = new TestRoom(racing);
  const ann = await room.join();
  ann.setInput({ throttle: 1 });
  await room.step(60);
  const saved = await room.save();
  await room.step(60);
  const expected = ann.view();
  await room.restore(saved);
  await room.step(60);
  assert.deepEqual(ann.view(), expected);
});
