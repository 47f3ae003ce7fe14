import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { eventually, startCommand, trackServer, whenReady } from "../support/server.mjs";
import { assertFails, launch, metric, metricBecomes, PlainClient, probe, serveDuring } from "./harness.mjs";

const portOf = (url) => new URL(url).port;

test("--admin-port takes /metrics off the public port, and serves nothing but that and the probes", async (t) => {
  const server = await whenReady(await serveDuring(t, ["--admin-port", "0"]));
  const statuses = (base) =>
    Promise.all(
      ["/healthz", "/readyz", "/metrics", "/rooms"].map(async (path) => (await fetch(base + path)).status),
    );

  assert.deepEqual(await statuses(server.httpUrl), [200, 200, 404, 200]);
  await eventually(async () => (await probe(server.adminUrl, "/readyz")).ready);
  assert.deepEqual(await statuses(server.adminUrl), [200, 200, 200, 404]);
  await assert.rejects(PlainClient.connect({ wsUrl: server.adminUrl.replace("http", "ws") }), /404/);

  await PlainClient.join(server);
  await eventually(async () => (await metric(server, "gateway_connections")) === 1);
});

test("the admin port listens on --host, unless --admin-host is given", async (t) => {
  const hostOf = async (flags) =>
    new URL((await serveDuring(t, ["--admin-port", "0", ...flags])).adminUrl).hostname;

  assert.equal(await hostOf(["--host", "127.0.0.2"]), "127.0.0.2");
  assert.equal(await hostOf(["--host", "127.0.0.2", "--admin-host", "127.0.0.3"]), "127.0.0.3");
});

test("a game that is stuck in tick() fails /healthz, until it goes on", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  const server = await startCommand("serve", ["--admin-port", "0"], { executable: trackServer });
  t.after(() => {
    rmSync(folder, { recursive: true, force: true });
    return server.stop();
  });
  const player = await PlainClient.join(server, { game: "track" });
  await eventually(async () => (await metric(server, "simulation_rooms")) === 1);

  const saboteur = PlainClient.join(server, { game: "track", options: { hang_while: folder } });

  await eventually(async () => (await probe(server.adminUrl, "/healthz")).status === 503, {
    intervalMs: 100,
  });
  await assertFails(launch(["health", "--port", portOf(server.adminUrl)]), /503.*stuck for \d+ s/);
  assert.match((await probe(server.adminUrl, "/readyz")).reasons.join(), /stuck/);
  await metricBecomes(server, "simulation_rooms", 1);

  rmSync(folder, { recursive: true });
  await eventually(async () => (await probe(server.adminUrl, "/healthz")).status === 200);
  await saboteur;
  await player.receive(1);
});

test("health finds its port in the server's variables", async (t) => {
  const port = portOf((await whenReady(await serveDuring(t))).httpUrl);
  const cases = [
    [[], { TICKWIRE_PORT: port, TICKWIRE_HOST: "0.0.0.0" }],
    [[], { TICKWIRE_PORT: port, TICKWIRE_ADMIN_PORT: "", TICKWIRE_ADMIN_HOST: "127.0.0.2" }],
    [[], { TICKWIRE_PORT: "0", TICKWIRE_ADMIN_PORT: port }],
    [[], { TICKWIRE_HOST: "127.0.0.2", TICKWIRE_ADMIN_HOST: "127.0.0.1", TICKWIRE_ADMIN_PORT: port }],
    [["--port", port], { TICKWIRE_ADMIN_PORT: "0" }],
  ];
  for (const [flags, variables] of cases) {
    const { code, out, err } = await launch(["health", ...flags], variables).ended;
    assert.deepEqual({ code, out, err }, { code: 0, out: '{"healthy":true}\n', err: "" });
  }
  assert.match((await launch(["health", "--port", port, "--ready"]).ended).out, /"ready":true/);
});

test("health gives up on a port that is silent or closed", async () => {
  const listener = createServer((socket) => socket.resume());
  await once(listener.listen(0, "127.0.0.1"), "listening");
  const args = ["health", "--port", String(listener.address().port)];

  await assertFails(launch(args), /no answer.*timed out/).finally(() => listener.close());
  await assertFails(launch(args), /no answer.*refused/);
});

test("--log-format json makes each line an object, whatever a game's error holds", async (t) => {
  const server = await startCommand("serve", ["--log-format", "json"], { executable: trackServer });
  t.after(() => server.stop());

  await assert.rejects(PlainClient.join(server, { game: "track", options: { fail: '"}\n{\\é' } }));
  await server.stop();

  const lines = server.logs.trimEnd().split("\n").map(JSON.parse);
  for (const { time } of lines) assert.ok(Math.abs(Date.parse(time) - Date.now()) < 600_000, time);
  assert.ok(lines.find(({ level }) => level === "error").message.endsWith('"}\\x0a{\\é\\xff'), server.logs);
});

test("with --log-format json, a failure to start is an object too", async () => {
  for (const flags of [
    ["--port", "70000"],
    ["--playback", "absent.csv"],
  ]) {
    const { err } = await launch(["serve", ...flags], { TICKWIRE_LOG_FORMAT: "json" }).ended;

    const { level, message } = JSON.parse(err);
    assert.equal(level, "error");
    assert.ok(message.includes(flags[1]), message);
  }
});
