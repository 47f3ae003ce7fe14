import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { test } from "node:test";
import { connect } from "tickwire";
import WebSocket from "ws";
import { startRelay } from "../support/relay.mjs";
import { eventually, startCommand, trackServer } from "../support/server.mjs";
import {
  assertFails,
  joinMessage,
  launch,
  metric,
  metricBecomes,
  PlainClient,
  serveDuring,
  updateMessage,
} from "./harness.mjs";

const serve = (t, flags) => serveDuring(t, flags.split(" "));

async function open(server, options) {
  const client = new PlainClient(new WebSocket(`${server.wsUrl}/ws`, options));
  await once(client.socket, "open");
  return client;
}

async function ask(server, fields, options) {
  const client = await open(server, options);
  client.socket.send(joinMessage(fields));
  return client;
}

const from = (forwardedFor) => ({ headers: { "X-Forwarded-For": forwardedFor } });
const plays = async (joining) => (await joining).receive(1);

async function assertClosed(client, code, reason) {
  const closure = await (await client).closed;
  assert.equal(closure.code, code, closure.reason);
  assert.match(closure.reason, reason);
}

async function silentSocket(t, server) {
  const socket = net.connect(new URL(server.wsUrl).port, "127.0.0.1").resume();
  t.after(() => socket.destroy());
  await once(socket, "connect");
  return socket;
}

const counts = (server, series, count) =>
  eventually(async () => (await metric(server, `gateway_${series}`)) === count);
const flooding = 'closures_total{code="4013",reason="flooding"}';

test("the manual's table has every limit of --help, with its default", async () => {
  const { out } = await launch(["serve", "--help"]).ended;
  const offered = [...out.split("Limits:")[1].matchAll(/^ {2}(--[\w-]+) .*\]=(\d+) /gm)];
  const manual = readFileSync(new URL("../../docs/security.md", import.meta.url), "utf8");
  const documented = [...manual.split("## Limits")[1].matchAll(/^\| `(--[\w-]+)` \| ([\d,]+) /gm)];

  const pairs = (rows) => rows.map(([, flag, value]) => `${flag} ${value.replaceAll(",", "")}`);
  assert.ok(offered.length > 10);
  assert.deepEqual(pairs(documented), pairs(offered));
});

test("a bad limit or proxy is named", async () => {
  await assertFails(launch(["serve", "--max-entities", "65537"]), /--max-entities.*65536/);
  await assertFails(launch(["serve"], { TICKWIRE_MAX_BURST: "-1" }), /TICKWIRE_MAX_BURST/);
  await assertFails(launch(["serve", "--trusted-proxy", "::1,10.0.0.0/40"]), /'10.0.0.0\/40'/);
});

test("messages and strings may be as large as their limits, and no larger", async (t) => {
  const server = await serve(t, "--max-message-bytes 1024 --max-string-bytes 8");
  const player = await PlainClient.join(server, { options: { name: "12345678" } });
  await assertClosed(ask(server, { options: { name: "123456789" } }), 1009, /join option.* 8 bytes/);
  player.socket.send(Buffer.alloc(1025));
  await assertClosed(player, 1009, /1024 bytes/);
});

test("a flood of any kind closes its own connection, and no other", async (t) => {
  const server = await serve(t, "--max-message-rate 100 --max-byte-rate 10000 --max-burst 2");
  const bystander = await PlainClient.join(server);
  const floods = [
    [(socket) => socket.send(updateMessage({})), /100 messages/],
    [(socket) => socket.ping(), /100 messages/],
    [(socket) => socket.pong(), /100 messages/],
    [(socket) => socket.send(Buffer.alloc(1000), { fin: false }), /10000 bytes/],
    [(socket) => socket.send(Buffer.alloc(0), { fin: false }), /100 messages|10000 bytes/],
  ];
  for (const [send, reason] of floods) {
    const client = await PlainClient.join(server);
    // An acknowledgement would end a fragmented message.
    client.socket.removeAllListeners("message");
    for (let i = 0; i < 10_000; ++i) send(client.socket);
    await assertClosed(client, 4013, reason);
  }
  await bystander.receive(3);
  await counts(server, flooding, floods.length);
});

test("a full server refuses a further connection", async (t) => {
  const server = await serve(t, "--max-connections 1 --threads 2");
  await plays(ask(server));
  await assertClosed(open(server), 4102, /too many connections/);
});

test("sockets that never finish a handshake count against their address", async (t) => {
  const server = await serve(t, "--max-connections-per-address 2 --handshake-timeout 60 --admin-port 0");
  const held = [await silentSocket(t, server), await silentSocket(t, server)];
  await assertClosed(open(server), 4103, /127.0.0.1 may have at most 2 connections/);
  await counts(server, 'closures_total{code="4103",reason="address_limit"}', 1);

  for (let i = 0; i < 70; ++i) held.push(await silentSocket(t, server));
  await eventually(() => metric(server, 'gateway_sockets_dropped_total{reason="address_limit"}'));

  for (const socket of held) socket.destroy();
  await eventually(() => PlainClient.join(server).catch(() => false));
});

test("limits count the address that a trusted proxy saw, and nobody else is believed", async (t) => {
  const limit = "--max-connections-per-address 1 --trusted-proxy";
  const behind = await serve(t, `${limit} 10.0.0.0/8,127.0.0.1 --trusted-proxy 192.0.2.1`);
  await plays(ask(behind, {}, from("198.51.100.9, 2001:db8::7")));
  await plays(ask(behind, {}, from("198.51.100.9")));
  await assertClosed(open(behind, from("2001:db8::8, 192.0.2.1")), 4103, /^2001:db8::8 /);
  await assertClosed(open(behind, from(["203.0.113.5", "198.51.100.9"])), 4103, /^198.51.100.9 /);

  const exposed = await serve(t, `${limit} 10.0.0.0/8`);
  await plays(ask(exposed, {}, from("198.51.100.9, 2001:db8::7")));
  await assertClosed(open(exposed, from("203.0.113.5")), 4103, /^127.0.0.1 /);
});

test("by default loopback opens any number of rooms, and a forwarded address does not", async (t) => {
  const env = { TICKWIRE_TRUSTED_PROXY: "127.0.0.1" };
  const server = await startCommand("serve", [], { env, executable: trackServer });
  t.after(() => server.stop());
  const openRooms = (prefix, options) =>
    Promise.all(
      Array.from({ length: 200 }, async (_, i) => {
        const client = await ask(server, { game: "track", room: `${prefix}${i}` }, options);
        const outcome = await Promise.race([client.closed, once(client.socket, "message")]);
        client.socket.close();
        return outcome.code;
      }),
    );
  assert.ok((await openRooms("local")).every((code) => code === undefined));
  assert.ok((await openRooms("remote", from("203.0.113.5"))).includes(4103));
});

test("an address that has opened its rooms can still join those that are open", async (t) => {
  const server = await serve(t, "--max-new-rooms-per-address 1");
  await plays(ask(server, { room: "first" }));
  await assertClosed(ask(server, { room: "second" }), 4103, /1 rooms a minute/);
  await assertClosed(ask(server, { room: "second", resume: { epoch: 1n } }), 4103, /rooms/);
  await plays(ask(server, { room: "first" }));
  await plays(ask(server));
});

test("rooms, spectators and entities are limited", async (t) => {
  const server = await serve(t, "--max-rooms 1 --max-spectators 1");
  await plays(ask(server, { spectator: true }));
  await assertClosed(ask(server, { spectator: true }), 4005, /1 spectators/);
  await assertClosed(ask(server, { room: "other" }), 4102, /too many rooms/);

  const cramped = await serve(t, "--max-entities 1");
  await assertClosed(ask(cramped), 4006, /game failed/);
  await eventually(() => /at most 1 entities/.test(cramped.logs));
});

test("each wait has its limit", { timeout: 9000 }, async (t) => {
  const [handshake, join, idle, stall] = await Promise.all(
    ["handshake", "join", "idle", "stall"].map((wait) => serve(t, `--${wait}-timeout 1 --threads 1`)),
  );
  const deaf = await open(idle);
  deaf.socket.pong = () => {};
  const stalled = await PlainClient.join(stall);
  stalled.socket.removeAllListeners("message");

  await Promise.all([
    once(await silentSocket(t, handshake), "close"),
    assertClosed(open(join), 4100, /no Join/),
    assertClosed(deaf, 4100, /pings/),
    assertClosed(stalled, 4101, /stopped reading/),
  ]);
  assert.ok(await eventually(() => metric(handshake, 'gateway_sockets_dropped_total{reason="timed_out"}')));
});

// The time-out is short of the server's default limits, so only the one given here can pass the test.
test("both ends give up a network that has gone without a word", { timeout: 25_000 }, async (t) => {
  const server = await serve(t, "--idle-timeout 10");
  const relay = await startRelay(t, server);
  const client = await connect(relay.wsUrl, { game: "arena", reconnectForMs: 0 });
  relay.freeze();

  const { code, reason } = await new Promise((resolve) => client.on("close", resolve));
  assert.deepEqual([code, reason], [4100, "the server does not answer"]);
  await metricBecomes(server, 'gateway_closures_total{code="4100",reason="timed_out"}', 1);
  assert.equal(await metric(server, "simulation_players"), 1, "the seat is held for the grace time");
});

test("a client is held to its event backlog and its share of keyframes", async (t) => {
  const flags = ["--max-event-backlog", "5", "--max-keyframe-rate", "1"];
  const server = await startCommand("serve", flags, { executable: trackServer });
  t.after(() => server.stop());
  const client = await PlainClient.join(server, { game: "track" });
  client.socket.on("message", () => client.socket.send(updateMessage({ wantsKeyframe: true })));
  await eventually(() => metric(server, "gateway_keyframe_requests_ignored_total"));

  client.socket.removeAllListeners("message");
  await assertClosed(client, 4101, /too many events/);
});

test("the web client reports a flood, and does not come back", async (t) => {
  const server = await serve(t, "--max-message-rate 2 --max-burst 2");
  const client = await connect(server.wsUrl, { game: "arena" });
  const states = [];
  client.on("state", ({ state }) => states.push(state));
  const { code, reason } = await new Promise((resolve) => client.on("close", resolve));

  assert.deepEqual([code, reason], [4013, "the client sent more than 2 messages a second"]);
  assert.deepEqual(states, ["closed"]);
});

test("the web client reports its address's limit", async (t) => {
  const server = await serve(t, "--max-connections-per-address 1");
  await plays(ask(server));
  await assert.rejects(connect(server.wsUrl, { game: "arena" }), {
    code: 4103,
    reason: "127.0.0.1 may have at most 1 connections",
  });
});
