import assert from "node:assert/strict";
import { test } from "node:test";
import { eventually } from "../support/server.mjs";
import { joinMessage, metric, metricBecomes, PlainClient, serveDuring, updateMessage } from "./harness.mjs";

test("a player gets the schema, then whole states that hold its avatar", async (t) => {
  const server = await serveDuring(t, ["--tick-rate", "50", "--send-every", "2"]);
  const player = await PlainClient.join(server, { room: "yard" });
  await player.receive(3);

  const { tickRate, sendEvery, room, schema } = player.welcome;
  assert.deepEqual({ tickRate, sendEvery, room }, { tickRate: 50, sendEvery: 2, room: "yard" });
  const [before, latest] = player.snapshots.slice(-2);
  assert.ok(latest.frame > before.frame);
  const avatar = latest.state.entities.find(({ id }) => id === latest.personal.avatar);
  assert.equal(schema.entities[avatar.kind].name, "fighter");
});

test("a client that sends five times the inputs moves no faster", async (t) => {
  const player = await PlainClient.join(await serveDuring(t), { options: { bots: "0" } });
  const { tickRate, sendEvery } = player.welcome;
  const metresPerSecond = 6;
  const start = player.snapshots.length - 1;

  // To and fro, so that no wall can stop it for long. `numbers` are in hundredths: move, aim and two bools.
  const turnEvery = 4 * sendEvery;
  for (let sent = 0; player.snapshots.length - start < 60; await player.receive(1)) {
    const items = Array.from({ length: 5 * sendEvery }, (_, i) => {
      const east = Math.floor((sent + i) / turnEvery) % 2 === 0;
      return { values: { numbers: [east ? 100n : -100n, 0n, 0n, 0n, 0n, 0n] } };
    });
    const snapshotsReceived = BigInt(player.snapshots.length);
    player.socket.send(updateMessage({ snapshotsReceived, inputs: { first: BigInt(sent + 1), items } }));
    sent += items.length;
  }

  const path = player.snapshots.slice(start).map(({ frame, state, personal }) => ({
    seconds: Number(frame) / tickRate,
    x: Number(state.entities.find(({ id }) => id === personal.avatar).values.numbers[0]) / 100,
  }));
  const metres = path.slice(1).reduce((sum, { x }, i) => sum + Math.abs(x - path[i].x), 0);
  // Ticks without an input earn up to half a second of credit.
  const allowed = metresPerSecond * (path.at(-1).seconds - path[0].seconds + 0.5);
  t.diagnostic(`${metres} m of ${allowed} m`);
  assert.ok(metres > 2 && metres <= allowed, `${metres} m, where ${allowed} m are allowed`);
});

test("a bad message closes its own connection with a reason, and no other", async (t) => {
  const server = await serveDuring(t);
  const bystander = await PlainClient.join(server);
  const cases = [
    ["an unknown version", [joinMessage({ protocolVersion: 99 })], 4002, /version/],
    ["an unknown game", [joinMessage({ game: "chess" })], 4004, /chess/],
    ["a bad room name", [joinMessage({ room: "my room" })], 4003, /room/],
    ["bytes that are not protobuf", [Buffer.from([0xff, 0xff, 0xff])], 4000, /\w/],
    ["an empty message", [Buffer.alloc(0)], 4000, /\w/],
    ["text", ["hello"], 4000, /binary/],
    ["the largest size, read but malformed", [Buffer.alloc(65_536, 0xff)], 4000, /\w/],
    ["one byte too many", [Buffer.alloc(65_537)], 1009, /65536 bytes/],
    ["megabytes too many", [Buffer.alloc(8 << 20)], 1009, /65536 bytes/],
    ["an update before joining", [updateMessage({ ping: 1 })], 4001, /\w/],
    ["a second join", [joinMessage(), joinMessage()], 4001, /\w/],
  ];

  for (const [name, messages, code, reason] of cases) {
    const client = await PlainClient.connect(server);
    for (const message of messages) client.socket.send(message);
    const closure = await client.closed;
    assert.equal(closure.code, code, name);
    assert.match(closure.reason, reason, name);
  }

  await bystander.receive(3);
  await metricBecomes(server, "gateway_connections", 1);
  await metricBecomes(server, 'gateway_closures_total{code="1009",reason="message_too_large"}', 2);
});

test("a client that stops reading skips snapshots, and resumes with a keyframe", async (t) => {
  const server = await serveDuring(t);
  const slow = await PlainClient.join(server, { plainStates: false });
  await slow.receive(3);

  const skipped = () => metric(server, "gateway_snapshots_skipped_total");
  const skippedBefore = await skipped();
  slow.socket.pause();
  await eventually(async () => (await skipped()) >= skippedBefore + 10);
  slow.socket.resume();

  const followsGap = ({ frame }, index, all) => index > 0 && frame - all[index - 1].frame > 30n;
  const resumed = await eventually(() => slow.snapshots.find(followsGap));
  assert.equal(resumed.baseAge, 0);
  await eventually(() => slow.snapshots.at(-1).baseAge > 0);
});

test("metrics follow players in and out, and count a seat that is held", async (t) => {
  const server = await serveDuring(t);
  const polite = await PlainClient.join(server);
  const abrupt = await PlainClient.join(server);

  await metricBecomes(server, "simulation_players", 2);
  await metricBecomes(server, "simulation_rooms", 1);
  await eventually(async () => (await metric(server, "gateway_sent_bytes_total")) > 0);
  await eventually(
    async () => (await metric(server, 'simulation_tick_duration_seconds_bucket{le="+Inf"}')) > 0,
  );

  polite.socket.close(1000);
  abrupt.socket.terminate();
  assert.equal((await polite.closed).code, 1000);
  await eventually(async () => (await metric(server, "gateway_connections")) === 0);
  await eventually(async () => (await metric(server, "simulation_players")) === 1);
});

test("it is healthy and ready as soon as it prints its URL", async (t) => {
  const { httpUrl } = await serveDuring(t);

  assert.deepEqual(await (await fetch(`${httpUrl}/readyz`)).json(), { ready: true, reasons: [] });
  assert.deepEqual(await (await fetch(`${httpUrl}/healthz`)).json(), { healthy: true });
});

test("the page is served whole, under a strict policy, and revalidates", async (t) => {
  const { httpUrl } = await serveDuring(t);

  const page = await fetch(httpUrl);
  assert.match(await page.text(), /<canvas.*<\/html>/s);
  assert.match(page.headers.get("content-security-policy"), /script-src 'self' 'wasm-unsafe-eval';/);
  assert.equal(page.headers.get("x-content-type-options"), "nosniff");

  const head = await fetch(httpUrl, { method: "HEAD" });
  assert.equal(head.headers.get("content-length"), page.headers.get("content-length"));
  const again = await fetch(httpUrl, { headers: { "If-None-Match": page.headers.get("etag") } });
  assert.equal(again.status, 304);
});
