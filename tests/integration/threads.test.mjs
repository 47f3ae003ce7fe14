import assert from "node:assert/strict";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { roomsLogged } from "../support/cluster.mjs";
import { startNats } from "../support/nats.mjs";
import {
  eventually,
  startCommand,
  startGateway,
  startSimulation,
  trackServer,
  whenReady,
} from "../support/server.mjs";
import {
  assertFails,
  joinMessage,
  launch,
  metric,
  metricBecomes,
  PlainClient,
  probe,
  serveDuring,
} from "./harness.mjs";

/** How many connections in a row go to one thread. */
const run = 64;

const times = (count, make) => Promise.all(Array.from({ length: count }, (_, index) => make(index)));
const reaches = (server, series, value) => eventually(async () => (await metric(server, series)) === value);
const roomsOf = async (server) => (await (await fetch(`${server.httpUrl}/rooms`)).json()).rooms;

async function during(t, starting) {
  const started = await starting;
  t.after(() => started.stop("SIGKILL"));
  return started;
}

/** Two threads, with a room `stuck` that hangs one of them until `release` is called. */
async function stalledServer(t) {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  const release = () => rmSync(folder, { recursive: true, force: true });
  t.after(release);
  const flags = ["--threads", "2", "--admin-port", "0"];
  const server = await during(t, startCommand("serve", flags, { executable: trackServer }));
  const enter = async (fields) => {
    const client = await PlainClient.connect(server);
    client.socket.send(joinMessage({ game: "track", ...fields }));
    return client;
  };
  const player = await PlainClient.join(server, { game: "track", room: "stuck" });
  await enter({ room: "stuck", options: { hang_while: folder } });
  await eventually(async () => (await probe(server.adminUrl, "/healthz")).status === 503, {
    intervalMs: 100,
  });
  return { server, player, enter, release };
}

test("--threads is checked, and a start that fails says so in one line", async (t) => {
  const taken = new URL((await serveDuring(t)).httpUrl).port;

  await assertFails(launch(["serve", "--threads", "0"]), /--threads/);
  await assertFails(launch(["serve"], { TICKWIRE_THREADS: "65" }), /TICKWIRE_THREADS/);
  await assertFails(launch(["serve", "--threads", "4", "--port", taken]), /cannot listen/);
});

test("members stay on one thread until there are many, and all threads say goodbye", async (t) => {
  const server = await serveDuring(t, ["--threads", "4"]);
  const watch = () => PlainClient.join(server, { spectator: true });

  const few = await times(16, watch);
  await metricBecomes(server, "gateway_rooms", 1);
  const many = await times(run, watch);
  await reaches(server, "gateway_connections", 16 + run);
  await reaches(server, "gateway_rooms", 2);
  await metricBecomes(server, "simulation_rooms", 1);

  assert.equal(await server.stop("SIGTERM"), 0);
  for (const client of [...few, ...many]) assert.equal((await client.closed).code, 1001);
  assert.doesNotMatch(server.logs, /in time/);
});

test("players on several threads fill rooms on several threads, and /rooms lists them all", async (t) => {
  const server = await during(t, startCommand("serve", ["--threads", "3"], { executable: trackServer }));
  const [rooms, capacity] = [20, 4];

  await times(rooms * capacity, () => PlainClient.join(server, { game: "track" }));

  await eventually(
    async () => (await roomsOf(server)).filter((room) => room.players === capacity).length === rooms,
  );
  assert.equal(roomsLogged(server, "opened").length, rooms);
});

test("--max-rooms counts the rooms of all threads", async (t) => {
  const server = await serveDuring(t, ["--threads", "4", "--max-rooms", "2"]);
  await PlainClient.join(server, { room: "a" });
  await PlainClient.join(server, { room: "b" });

  const late = await PlainClient.connect(server);
  late.socket.send(joinMessage({ room: "c" }));

  assert.match((await late.closed).reason, /too many rooms/);
});

test("a stalled thread keeps its rooms, while another serves newcomers", async (t) => {
  const { server, player, enter, release } = await stalledServer(t);

  const waiting = await enter({ room: "stuck" });
  const elsewhere = await PlainClient.join(server, { game: "track", room: "free" });
  await elsewhere.receive(10);
  assert.equal(waiting.welcome, undefined);

  release();
  await Promise.all([waiting.receive(1), player.receive(10)]);
  assert.equal(waiting.welcome.epoch, player.welcome.epoch);
  assert.doesNotMatch(server.logs, /taken over/);
});

test("a thread that is stuck does not keep the server from stopping", async (t) => {
  const { server } = await stalledServer(t);

  assert.equal(await server.stop("SIGTERM"), 0);

  assert.match(server.logs, /threads that did not stop in time: 1/);
});

test("on NATS, every thread's rooms are handed to the next process", async (t) => {
  const nats = await during(t, startNats());
  const start = async (service) => whenReady(await during(t, service(nats.url, ["--threads", "3"])));
  const simulation = await start(startSimulation);
  const gateway = await start(startGateway);
  const players = await times(6, (index) => PlainClient.join(gateway, { room: `room${index}` }));
  await reaches(simulation, "simulation_rooms", 6);
  await metricBecomes(gateway, "nats_connected", 1);
  const successor = await start(startSimulation);

  assert.equal(await simulation.stop("SIGTERM"), 0);

  await reaches(successor, 'simulation_takeovers_total{how="continued"}', 6);
  await Promise.all(players.map((player) => player.receive(1)));
});
