import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tickwire";
import { startNats } from "../support/nats.mjs";
import { eventually, startCommand, trackServer, whenReady } from "../support/server.mjs";
import { metric } from "./harness.mjs";

test("a room whose checkpoint is over NATS's max_payload survives kill -9", async (t) => {
  const nats = await startNats();
  t.after(() => nats.stop());
  async function start(command) {
    const flags = ["--nats", nats.url, "--threads", "1"];
    const service = await startCommand(command, flags, { executable: trackServer });
    t.after(() => service.stop("SIGKILL"));
    return whenReady(service);
  }
  const [owner, gateway] = await Promise.all([start("simulation"), start("gateway")]);
  const client = await connect(gateway.wsUrl, { game: "ballast" });
  t.after(() => client.leave());
  const sacks = () => client.sample().room.sacks.length;
  const written = () => metric(owner, "simulation_checkpoints_total");

  await eventually(written);
  const before = await written();
  client.send("load", { bytes: 100 * 4096 });
  await eventually(async () => sacks() === 100 && (await written()) > before);
  const heir = await start("simulation");
  await owner.stop("SIGKILL");

  await eventually(() => sacks() === 100 && client.stats.rollbacks + client.stats.restarts > 0);
  assert.match(heir.logs, /taken over: rolled_back/);
  await eventually(() => metric(heir, "simulation_checkpoints_total"));
  assert.equal(await metric(heir, "simulation_checkpoint_failures_total"), 0);
});
