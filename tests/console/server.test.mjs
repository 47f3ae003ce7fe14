// Where the real program serves its console, and to whom.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { connect } from "tickwire";
import { PlainClient, serveDuring } from "../integration/harness.mjs";
import { hostDuring, playDuring } from "../integration/hosts/hosted_game.mjs";
import { Cluster } from "../support/cluster.mjs";
import { eventually, program } from "../support/server.mjs";
import { consoleAddress, keyOf, signIn } from "./console.mjs";

const statusOf = async (url, headers) => (await fetch(url, { headers })).status;

test("without an admin port, the console is for loopback, and needs the printed key", async (t) => {
  const [server, other] = await Promise.all([serveDuring(t), serveDuring(t)]);
  const key = await keyOf(server);
  assert.equal(await consoleAddress(server), `${server.httpUrl}/console#key=${key}`);
  assert.match(await (await signIn(t, server.httpUrl, await keyOf(other))).closed, /^4012 .*printed/);
  const page = await signIn(t, server.httpUrl, key);
  await eventually(() => page.latest.overview?.processes[0].name.endsWith(`#${server.process.pid}`));

  assert.equal((await fetch(`${server.httpUrl}/console/`)).url, `${server.httpUrl}/console`);
  for (const forwarded of [{ "X-Forwarded-For": "127.0.0.1" }, { Forwarded: "for=127.0.0.1" }]) {
    assert.equal(await statusOf(`${server.httpUrl}/console`, forwarded), 404);
    await assert.rejects(signIn(t, server.httpUrl, key, forwarded), /404/);
  }
  await assert.rejects(signIn(t, server.httpUrl, key, { Origin: other.httpUrl }), /403/);
});

test("the user's own page keeps the path, and an admin port takes the console off the main port", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "console.html"), "my own");
  const own = await serveDuring(t, ["--web", folder]);
  assert.equal(await (await fetch(`${own.httpUrl}/console`)).text(), "my own");
  await eventually(() => own.logs.includes("cannot serve the console"));

  const server = await serveDuring(t, ["--admin-port", "0", "--threads", "3", "--max-connections", "1"]);
  const key = await keyOf(server);
  assert.equal(await statusOf(`${server.httpUrl}/console`), 404);
  await assert.rejects(signIn(t, server.httpUrl, key), /404/);
  await PlainClient.join(server);
  const page = await signIn(t, server.adminUrl, key);
  await eventually(
    () => page.latest.overview?.processes[0].threads === 3 && page.latest.overview.totals.sent > 0,
  );
  assert.equal(await server.stop(), 0);
  assert.match(await page.closed, /the server is stopping/);
});

test("with a secret, only an admin's token opens the console, and it opens nothing else", async (t) => {
  const secret = ["--secret", randomBytes(32).toString("hex")];
  const tokenFor = (role) =>
    execFileSync(program, ["token", ...secret, "--sub", "ada", "--role", role], { encoding: "utf8" }).trim();
  const server = await serveDuring(t, secret);
  assert.equal(await consoleAddress(server), `${server.httpUrl}/console`);
  for (const credential of ["", tokenFor("player"), tokenFor("host")]) {
    assert.match(await (await signIn(t, server.httpUrl, credential)).closed, /^4012 .*admin/);
  }
  const page = await signIn(t, server.httpUrl, tokenFor("admin"));
  await eventually(() => page.latest.overview);
  await assert.rejects(
    connect(server.wsUrl, { game: "arena", token: tokenFor("admin") }),
    /player or spectator/,
  );
});

test("one gateway's console shows a whole cluster, and reaches a room that is hosted elsewhere", async (t) => {
  const cluster = await Cluster.start();
  const [near, far] = cluster.gateways;
  const hosted = await hostDuring(t, far);
  const player = await playDuring(t, far, hosted, { joinOptions: { name: "Ada" } });
  t.after(() => cluster.stop());
  const page = await signIn(t, near.httpUrl, await keyOf(near));
  await eventually(
    () => page.latest.overview?.processes.length === 4 && page.latest.overview.hosts[0]?.answerMs > 0,
  );
  const { processes, hosts } = page.latest.overview;
  assert.equal(processes.map(({ role }) => role).join(), "gateway,gateway,simulation,simulation");
  assert.deepEqual([hosts[0].game, hosts[0].players], [hosted.game, 1]);

  const address = { game: hosted.game, room: "field" };
  page.send({ type: "select", ...address });
  await eventually(() => page.latest.state?.table.rows[0]?.cells[1] === "Ada");
  hosted.world.room.round = 9;
  await eventually(() => page.latest.state.properties.values[0] === "9");
  page.send({ type: "order", action: "kick", ...address, player: 1 });
  assert.match((await player.closed).reason, /operator/);
});
