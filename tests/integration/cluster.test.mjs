import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { Cluster, roomsLogged } from "../support/cluster.mjs";
import { eventually } from "../support/server.mjs";
import { assertMissesNats, checkpointed, faults, Play, unreadyBecause } from "./cluster_faults.mjs";
import { joinMessage, launch, metricBecomes, PlainClient } from "./harness.mjs";

const bots = 6;
const undisturbed = {
  connected: bots,
  disconnects: 0,
  resumes: 0,
  rollbacks: 0,
  restarts: 0,
  seats_changed: 0,
};

/** A test with a cluster of its own, whose logs are shown if it fails. */
function clusterTest(name, options, body) {
  test(name, async (t) => {
    const cluster = await Cluster.start(typeof options === "function" ? options(t) : options);
    try {
      await body(cluster, t);
    } catch (error) {
      console.error(cluster.logs);
      throw error;
    } finally {
      await cluster.stop();
    }
  });
}

/** Asserts that the bots end with these counts, and otherwise undisturbed. */
async function assertEndsWith(play, counts) {
  const report = await play.finish();
  assert.deepEqual(report, { ...report, ...undisturbed, ...counts });
}

const epochCounts = ({ witnesses }) => witnesses.map(({ epochs }) => new Set(epochs).size);

clusterTest("a killed simulation's room is rolled back, with every socket and seat", {}, async (cluster) => {
  const play = await Play.start(cluster, bots);

  await faults.killSimulation(cluster);

  await assertEndsWith(play, { rollbacks: bots });
  assert.deepEqual(epochCounts(play), [2, 2]);
});

clusterTest("a stopped simulation hands its room over, with nothing rolled back", {}, async (cluster) => {
  const play = await Play.start(cluster, bots);

  await faults.stopSimulation(cluster);

  await assertEndsWith(play, {});
  assert.deepEqual(epochCounts(play), [1, 1]);
});

clusterTest("a frozen simulation that wakes gives its room up, unseen by clients", {}, async (cluster) => {
  const play = await Play.start(cluster, bots);
  const { owner } = cluster.busiest();

  await faults.freezeSimulation(cluster);

  await assertEndsWith(play, { rollbacks: bots });
  assert.deepEqual(epochCounts(play), [2, 2]);
  await metricBecomes(owner, "simulation_rooms", 0);
});

clusterTest("a killed gateway's players resume on the other, in the same seats", {}, async (cluster) => {
  const play = await Play.start(cluster, bots);

  await faults.killGateway(cluster);

  await assertEndsWith(play, { disconnects: bots / 2, resumes: bots / 2 });
});

const slowDrain = { gatewayFlags: ["--drain-delay", "2"] };
clusterTest(
  "a stopped gateway turns unready, then sends its players to the other",
  slowDrain,
  async (cluster) => {
    const play = await Play.start(cluster, bots);

    await Promise.all([faults.stopGateway(cluster), unreadyBecause(cluster.gateways[0], /stopping/)]);

    assert.equal((await play.witnesses[0].client.closed).code, 1012);
    await assertEndsWith(play, { disconnects: bots / 2, resumes: bots / 2 });
  },
);

clusterTest("rooms carry on through a restart of NATS", {}, async (cluster) => {
  const play = await Play.start(cluster, bots);

  await faults.restartNats(cluster);

  await assertEndsWith(play, {});
});

clusterTest("NATS may start last", { natsIsLate: true }, async (cluster) => {
  await assertMissesNats(cluster);

  await cluster.nats.restart();

  await cluster.ready();
  await assertEndsWith(await Play.start(cluster, bots), {});
});

clusterTest("joins that race for one name on both gateways open one room", {}, async (cluster) => {
  const clients = await Promise.all(Array.from({ length: 20 }, () => PlainClient.connect(cluster.balancer)));
  const seats = 16;

  for (const [index, { socket }] of clients.entries()) {
    socket.send(joinMessage({ room: "final", spectator: index >= seats }));
  }

  await Promise.all(clients.map((client) => client.receive(1)));
  const distinct = (field) => new Set(clients.map(({ welcome }) => welcome[field]).filter(Boolean)).size;
  assert.deepEqual({ epochs: distinct("epoch"), players: distinct("player") }, { epochs: 1, players: seats });
  const claims = cluster.simulations.flatMap((simulation) => roomsLogged(simulation, "(opened|taken over)"));
  assert.deepEqual(claims, ["arena/final"]);
});

clusterTest("names that would be trouble in a subject never reach NATS", {}, async (cluster) => {
  const [gateway] = cluster.gateways;
  const bystander = await PlainClient.join(gateway);

  for (const name of ["my room", "a.b", "*", ">", "a\r\nb", "x".repeat(5000)]) {
    for (const field of ["room", "game"]) {
      const client = await PlainClient.connect(gateway);
      client.socket.send(joinMessage({ [field]: name }));
      const { code, reason } = await client.closed;
      assert.ok([4003, 4004].includes(code), `${field} ${JSON.stringify(name)}: ${code} ${reason}`);
    }
  }

  await bystander.receive(5);
  for (const service of cluster.services) await metricBecomes(service, "nats_reconnects_total", 0);
  assert.doesNotMatch(cluster.logs, /NATS reports/);
});

/** The walker's x is the recording's time in seconds. */
function withRecording(t) {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-cluster-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const rows = Array.from({ length: 3000 }, (_, step) => `${step * 100},walker,${step / 10},0`);
  writeFileSync(join(folder, "walk.csv"), ["time_ms,entity,x,y", ...rows].join("\n"));
  return { simulationFlags: ["--playback", join(folder, "walk.csv")] };
}

clusterTest("a recording plays on from its checkpoint after a crash", withRecording, async (cluster, t) => {
  const watch = launch(["watch", cluster.balancer.wsUrl, "--game", "playback"]);
  t.after(() => watch.child.kill());
  const path = () => Array.from(watch.out.matchAll(/,walker,([^,]+),/g), ([, x]) => Number(x));
  await eventually(() => path().at(-1) > 3);
  await checkpointed(cluster);
  const before = path();

  await faults.killSimulation(cluster);

  await eventually(() => path().at(-1) > before.at(-1) + 1);
  const earliest = Math.min(...path().slice(before.length));
  assert.ok(earliest > 2, `went back from ${before.at(-1)} s to ${earliest} s`);
  assert.match(cluster.logs, /room playback\/playback taken over: rolled_back/);
  assert.equal(watch.err, "", "it never had to reconnect");
});

test("the benchmark reports on the fault that it is asked for", async () => {
  const main = fileURLToPath(new URL("../bench/failover/main.mjs", import.meta.url));
  const flags = ["--only", "kill -9 a gateway", "--bots", "2", "--rounds", "1", "--json"];

  const [row, ...others] = JSON.parse((await promisify(execFile)(process.execPath, [main, ...flags])).stdout);

  assert.deepEqual({ resumes: row.resumes, others }, { resumes: 1, others: [] });
  assert.ok(row.worstPauseMs > 0);
});
