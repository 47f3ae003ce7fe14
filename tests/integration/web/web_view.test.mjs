import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { connect } from "tickwire";
import { eventually, startServer } from "../../support/server.mjs";

const patience = { timeoutMs: 120_000 };
const distance = (a, b) => Math.hypot(a.x - b.x, a.y - b.y);
const ofKind = (kind, entities) => entities.filter((entity) => entity.kind === kind);

describe("the npm package in a game with a view", () => {
  let server;
  before(async () => {
    server = await startServer();
  });
  after(() => server?.stop());

  async function watch(t) {
    const client = await connect(server.wsUrl, { game: "swarm", spectator: true });
    t.after(() => client.leave());
    await eventually(() => ofKind("fish", client.sample().entities).length > 0, patience);
    return client;
  }

  it("shows what is near the camera, and lists what it flew away from in leftView", async (t) => {
    const client = await watch(t);
    const { radius } = client.room.schema.view;
    const camera = { x: 150, y: -150 };
    const isNear = (fish) => distance(fish.position, camera) < 1.2 * radius;
    const first = ofKind("fish", client.sample().entities);
    const left = new Set();

    client.setCamera(camera);
    const scene = await eventually(() => {
      const scene = client.sample();
      for (const entity of scene.leftView) {
        assert.ok(!scene.find(entity.id) && !scene.despawned.includes(entity));
        left.add(entity);
      }
      const fish = ofKind("fish", scene.entities);
      return fish.length > 0 && fish.every(isNear) && scene;
    }, patience);

    // A hunter may have caught one or two.
    assert.ok(first.filter((fish) => left.has(fish)).length > 0.9 * first.length);
    assert.equal(ofKind("hunter", scene.entities).length, 6);
    assert.ok(client.stats.bytesReceived > scene.entities.length);
  });

  it("lists a fish that is caught in despawned", async (t) => {
    const client = await watch(t);
    const [hunter] = ofKind("hunter", client.sample().entities);
    const caught = await eventually(() => {
      client.setCamera(hunter.position);
      return client.sample().despawned[0];
    }, patience);
    assert.equal(caught.kind, "fish");
  });

  it("refuses a camera that is nowhere, and ignores one after leaving", async (t) => {
    const client = await watch(t);
    assert.throws(() => client.setCamera({ x: 0, y: Number.NaN }), /the camera's y must be a finite number/);
    assert.throws(() => client.setCamera(), /the camera must be an object/);
    client.leave();
    client.setCamera({ x: 1, y: 1 });
    assert.deepEqual(client.sample().leftView, []);
  });
});
