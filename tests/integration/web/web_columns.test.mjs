import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tickwire";
import { host } from "tickwire/host";
import { eventually } from "../../support/server.mjs";
import { serveDuring } from "../harness.mjs";

function step({ position }, { move }, { seconds }) {
  position.x += move.x * seconds;
}

/** A runner for each player, who spawns and despawns a crate. Two crates stand still from the start. */
function start(server, crate) {
  const create = (world) => {
    let extra;
    return {
      join(player) {
        player.avatar = world.spawn("runner", {}).id;
        for (const x of [1, 2]) world.spawn("crate", { position: { x, y: 0 } });
      },
      save: () => ({}),
      restore() {},
      applyInput: (player, input, info) => step(world.at(player.avatar), input, info),
      handleEvent() {
        if (extra) world.despawn(extra.id);
        else extra = world.spawn("crate", { position: { x: 3, y: 0 } });
      },
    };
  };
  const entities = { runner: { position: "vec2" }, crate };
  const schema = { entities, input: { move: "vec2" }, events: { toggle: {} } };
  return host(server.wsUrl, { game: "crates", schema, create });
}

test("a client's columns follow a predicted avatar, still entities, and a new schema", async (t) => {
  const server = await serveDuring(t);
  const old = await start(server, { position: "vec2" });
  const columns = ["runner", "crate"];
  const client = await connect(server.wsUrl, { game: "crates", columns, prediction: { step } });
  t.after(() => client.leave());
  const crates = () => client.sample().columns("crate");
  const cratesAt = (places) => eventually(() => crates().position.x.join() === places);

  await cratesAt("1,2");
  client.setInput({ move: { x: 1, y: 0 } });
  await eventually(() => client.sample().columns("runner").position.x[0] > 1);
  client.send("toggle");
  await cratesAt("1,2,3");
  client.send("toggle");
  await cratesAt("1,2");
  assert.deepEqual(client.sample().entities, []);

  const next = await start(server, { weight: "integer", position: "vec2" });
  t.after(() => next.stop().catch(() => {}));
  await old.drain();
  await eventually(() => crates().weight?.join() === "0,0");
  await cratesAt("1,2");
});
