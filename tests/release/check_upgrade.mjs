// Part of scripts/check-release: follows docs/upgrading.md with real processes, while the release's clients play.
import assert from "node:assert/strict";
import net from "node:net";
import { test } from "node:test";
import { checkpointed, Play, Witness } from "../integration/cluster_faults.mjs";
import { joinMessage, PlainClient } from "../integration/harness.mjs";
import { roomsLogged, startBalancer } from "../support/cluster.mjs";
import { startNats } from "../support/nats.mjs";
import { eventually, program, startCommand, whenReady } from "../support/server.mjs";
import * as release from "./built_release.mjs";
import { encode } from "./protocol.mjs";

const released = { name: "the release", executable: release.program };
const today = { name: "today's build", executable: program };
/** Two of the arena's rooms. */
const bots = 20;
const limit = { timeout: 120_000 };

// Each child process has a listener that kills it on exit, and both versions together pass Node's default of 10.
process.setMaxListeners(20);

async function startNatsDuring(t) {
  const nats = await startNats();
  t.after(() => nats.stop());
  return nats;
}

/** Two simulations and two gateways of one version, all ready. */
async function startServices(t, nats, { name, executable }) {
  async function start(command) {
    const service = await startCommand(command, ["--nats", nats.url, "--threads", "1"], { executable });
    t.after(async () => {
      await service.stop("SIGKILL");
      if (process.env.SHOW_LOGS) console.error(`A ${command} of ${name}:\n${service.logs}`);
    });
    return whenReady(service);
  }
  const two = (command) => Promise.all([start(command), start(command)]);
  const [simulations, gateways] = await Promise.all([two("simulation"), two("gateway")]);
  return { simulations, gateways };
}

const stopAll = (services, signal) => Promise.all(services.map((service) => service.stop(signal)));
const logged = (simulations, news) =>
  simulations.flatMap((simulation) => roomsLogged(simulation, news)).sort();
const claimsOf = (simulations) => logged(simulations, "(?:opened|taken over)");

/** Makes the gateway look for the room's owner. No answer is awaited, since the two may be unable to talk. */
async function askFor(gateway, address) {
  const [game, room] = address.split("/");
  const client = await PlainClient.connect(gateway);
  client.socket.send(joinMessage({ game, room, spectator: true }));
  return client;
}

/** Asks every gateway of both versions for each room that runs, and for a new one. */
async function assertRoomsKeepOneOwner(old, next) {
  const running = claimsOf(old.simulations);
  const rooms = [...running, "arena/contested"];
  const gateways = [...old.gateways, ...next.gateways];
  const askers = await Promise.all(gateways.flatMap((gateway) => rooms.map((room) => askFor(gateway, room))));
  // Checkpoints are a second apart, so this outlasts the 2 s after which a silent simulation counts as dead.
  for (let count = 0; count < 4; count++) await checkpointed(old);

  const simulations = [...old.simulations, ...next.simulations];
  assert.deepEqual(claimsOf(simulations), rooms.sort());
  for (const { socket } of askers) socket.close(1000);
  await eventually(() => logged(simulations, "closed").includes("arena/contested"));
}

/** A player of `free` with a cursor. `assertKept` checks the seat and the cursor, and then leaves. */
async function placeCursor(t, url) {
  const client = await release.connect(url, { game: "free", room: "desk" });
  t.after(() => client.leave());
  const { player } = client.room;
  const cursor = client.spawn("cursor", { position: { x: 3, y: 4 } });
  const id = await eventually(() => client.sample() && cursor.id);
  return {
    async assertKept() {
      await eventually(() => client.stats.resumes === 1);
      const watcher = await release.connect(url, { game: "free", room: "desk", spectator: true });
      t.after(() => watcher.leave());
      cursor.set({ position: { x: 5, y: 6 } });
      await eventually(() => watcher.sample().find(id)?.position.x === 5);
      assert.deepEqual([client.room.player, client.stats.restarts], [player, 0]);
      client.leave();
      watcher.leave();
    },
  };
}

/**
 * `signal` stops the old simulations. With `mutesOldGateways`, the old gateways are frozen from step 2 and killed in
 * step 4, so they never talk to a new simulation, as when the messages between the two have changed.
 */
async function upgrade(t, { from, to, signal, mutesOldGateways = false }) {
  const nats = await startNatsDuring(t);
  const old = await startServices(t, nats, from);
  const served = [...old.gateways];
  const balancer = await startBalancer(served);
  t.after(() => balancer.stop());
  const cluster = { ...old, balancer };
  const play = await Play.start(cluster, bots, { executable: release.program });
  t.after(() => play.bots.child.kill());
  const arenas = claimsOf(old.simulations);
  const desk = await placeCursor(t, balancer.wsUrl);

  // 1. Start the new simulations and gateways, outside the load balancer.
  const next = await startServices(t, nats, to);
  await assertRoomsKeepOneOwner(old, next);

  // 2. Stop all the old simulations at once.
  if (mutesOldGateways) for (const gateway of old.gateways) gateway.process.kill("SIGSTOP");
  const statuses = await stopAll(old.simulations, signal);
  if (signal === "SIGTERM") assert.deepEqual(statuses, [0, 0]);

  // 3. Point the load balancer at the new gateways.
  served.splice(0, served.length, ...next.gateways);

  // 4. Stop the old gateways.
  await stopAll(old.gateways, mutesOldGateways ? "SIGKILL" : "SIGTERM");

  await desk.assertKept();
  await eventually(() => logged(next.simulations, "closed").includes("free/desk"));
  const joining = next.gateways.flatMap((gateway) => arenas.map((room) => Witness.join(gateway, room)));
  play.witnesses.push(...(await Promise.all(joining)));
  Object.assign(cluster, next);
  const report = await play.finish();

  assert.deepEqual(report, { ...report, connected: bots, resumes: bots, seats_changed: 0, restarts: 0 });
  const how = signal === "SIGTERM" ? "continued" : "rolled_back";
  assert.equal(report.rollbacks, how === "continued" ? 0 : bots);
  assert.deepEqual(logged(next.simulations, `taken over: ${how}`), [...arenas, "free/desk"].sort());
  assert.deepEqual(logged([...old.simulations, ...next.simulations], "given up"), []);
  t.diagnostic(`the longest pause was ${report.longest_pause_ms} ms`);
}

test("an upgrade keeps every match and seat, with nothing rolled back", limit, (t) =>
  upgrade(t, { from: released, to: today, signal: "SIGTERM" }),
);

test("an upgrade in which the old simulations crash goes on from their checkpoints", limit, (t) =>
  upgrade(t, { from: released, to: today, signal: "SIGKILL" }),
);

test("an upgrade needs no old gateway to reach a new simulation", limit, (t) =>
  upgrade(t, { from: released, to: today, signal: "SIGTERM", mutesOldGateways: true }),
);

test("going back keeps every match and seat, with nothing rolled back", limit, (t) =>
  upgrade(t, { from: today, to: released, signal: "SIGTERM" }),
);

/** Writes a key of the bucket of rooms, in NATS's text protocol. */
async function store(nats, key, value) {
  const socket = net.connect(nats.port, "127.0.0.1");
  socket.write(
    `CONNECT {"verbose":false}\r\nSUB ack 1\r\nPUB $KV.tickwire-rooms.${key} ack ${value.length}\r\n`,
  );
  socket.write(Buffer.concat([value, Buffer.from("\r\n")]));
  let answer = "";
  socket.on("data", (bytes) => {
    answer += bytes;
  });
  await eventually(() => answer.includes('"seq"')).finally(() => socket.destroy());
}

test(
  "a checkpoint of a newer version is left alone today, and set aside by the release",
  limit,
  async (t) => {
    const nats = await startNatsDuring(t);
    const careful = await startServices(t, nats, today);
    const checkpoint = encode("SealedCheckpoint", { version: 999 });
    await store(
      nats,
      "arena.future",
      encode("Lease", { epoch: 7n, nextEntity: 50n, nextPlayer: 3, checkpoint }),
    );

    const refused = await askFor(careful.gateways[0], "arena/future");
    await eventually(() => refused.socket.readyState === refused.socket.CLOSED);
    assert.deepEqual(await refused.closed, {
      code: 4102,
      reason: "the room was saved by a newer version of the server",
    });
    assert.deepEqual(claimsOf(careful.simulations), []);
    await stopAll([...careful.simulations, ...careful.gateways], "SIGTERM");

    const { simulations, gateways } = await startServices(t, nats, released);
    await Witness.join(gateways[0], "arena/future");
    assert.deepEqual(logged(simulations, "has a checkpoint .* in tickwire-unreadable: .*version 999"), [
      "arena/future",
    ]);
    assert.deepEqual(logged(simulations, "taken over: restarted"), ["arena/future"]);
  },
);
