// Plays the TypeScript game of docs/games.md. tests/unit/match/manual_test.cpp has its C++ twin.
import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tickwire";
import { eventually } from "../../support/server.mjs";
import { serveDuring } from "../harness.mjs";
import { compileSamples } from "./samples.mjs";

test("the game of tag compiles, predicts without corrections, and tags only who is near", async (t) => {
  const server = await serveDuring(t);
  const load = compileSamples("games", server.wsUrl);
  const { tag } = await load("host.js");
  t.after(() => tag.stop());
  const { client: chaser } = await load("client.js");
  const enter = () => connect(server.wsUrl, { game: "tag" });
  const [near, far] = await Promise.all([enter(), enter()]);
  t.after(() => {
    for (const client of [chaser, near, far]) client.leave();
  });

  const tagged = [];
  const playUntil = (condition) =>
    eventually(() => {
      for (const client of [near, far]) client.sample();
      const scene = chaser.sample();
      tagged.push(...scene.events.map(({ who }) => who));
      return condition(scene);
    });

  far.setInput({ move: { x: 1, y: 0 } });
  await playUntil((scene) => scene.find(near.avatar) && scene.find(far.avatar)?.position.x > 6);
  chaser.press("grab");
  await playUntil(() => tagged.length > 0);
  assert.deepEqual(tagged, [near.avatar]);

  chaser.setInput({ move: { x: 1, y: 1 } });
  await playUntil((scene) => scene.find(chaser.avatar).position.y > 2);
  assert.equal(chaser.stats.corrections, 0);

  // Nothing can arrive from the server between these samples, so only prediction can turn the avatar round.
  chaser.setInput({ move: { x: 0, y: -1 } });
  const nowMs = performance.now();
  const [before, after] = [50, 100].map((ms) => chaser.sample(nowMs + ms).find(chaser.avatar).position.y);
  assert.ok(after < before, `y went from ${before} to ${after}`);
});
