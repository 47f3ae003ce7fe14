import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { connect } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { connect as joinGame } from "tickwire";
import { host } from "tickwire/host";
import { eventually, program, startCommand, whenReady } from "../support/server.mjs";
import { PlainClient, serveDuring } from "./harness.mjs";

function run(args, variables = {}) {
  return spawnSync(program, args, {
    env: { ...process.env, ...variables },
    encoding: "utf8",
    timeout: 30_000,
  });
}

function assertOneLineFailure({ status, stdout, stderr }, expectedStatus, cause) {
  assert.match(stderr, /^tickwire: .*\n$/);
  assert.match(stderr, cause);
  assert.deepEqual({ status, stdout }, { status: expectedStatus, stdout: "" });
}

test("--help and --version answer on standard output", () => {
  assert.match(run(["--version"]).stdout, /^tickwire \d+\.\d+\.\d+\n$/);
  assert.match(run(["--help"]).stdout, /serve/);
  const help = run(["serve", "--help"]);
  assert.equal(help.status, 0);
  assert.match(help.stdout, /--tick-rate.*TICKWIRE_TICK_RATE/);
});

test("a bad command line gets one line that names the cause", () => {
  const cases = [
    [[], /command/],
    [["sevre"], /sevre/],
    [["serve", "--prot", "0"], /--prot/],
    [["serve", "--port"], /--port/],
    [["serve", "--port", "70000"], /--port.*70000/],
    [["serve", "--port", "0", "--tick-rate", "0"], /--tick-rate/],
    [["serve", "--port", "0", "--tick-rate", "10", "--send-every", "11"], /--send-every/],
    [["serve", "--port", "0", "--log-level", "loud"], /--log-level.*loud/],
  ];
  for (const [args, cause] of cases) assertOneLineFailure(run(args), 2, cause);
});

test("a bad variable is an error too, unless a flag overrides it", () => {
  const variables = { TICKWIRE_TICK_RATE: "fast", TICKWIRE_PLAYBACK: "absent.csv" };

  assertOneLineFailure(run(["serve", "--port", "0"], variables), 2, /TICKWIRE_TICK_RATE.*fast/);
  assertOneLineFailure(run(["serve", "--port", "0", "--tick-rate", "30"], variables), 1, /absent\.csv/);
});

test("control characters cannot forge a line or steer the terminal", () => {
  const failure = run(["serve", "--port", "0", "--log-level", "é\n\u001b[2J\u009b"]);

  assertOneLineFailure(failure, 2, /é\\x0a\\x1b\[2J\\xc2\\x9b/);
});

test("a port in use gets one line", async (t) => {
  const { port } = new URL((await serveDuring(t)).httpUrl);

  assertOneLineFailure(run(["serve", "--port", port]), 1, new RegExp(`${port}.*in use`));
});

test("--playback adds a game, whose URL is printed at any log level", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "walk.csv"), "time_ms,entity,x,y\n0,1,0,0\n60000,1,5,5\n");
  const server = await serveDuring(t, ["--playback", join(folder, "walk.csv"), "--log-level", "off"]);

  const spectator = await PlainClient.join(server, { game: "playback", spectator: true });

  await eventually(() => spectator.snapshots.at(-1).state.entities.length === 1);
  assert.equal(server.logs, `Open ${server.httpUrl}/\nOpen ${server.httpUrl}/playback\n`);
});

for (const signal of ["SIGINT", "SIGTERM"]) {
  test(`${signal} says goodbye and exits, though it is repeated and a client never answers`, async (t) => {
    const server = await serveDuring(t);
    const joining = Array.from({ length: 50 }, () => PlainClient.join(server, { plainStates: false }));
    const [deaf, ...polite] = await Promise.all(joining);
    deaf.socket.pause();
    t.after(() => deaf.socket.terminate());

    const exited = once(server.process, "exit");
    server.process.kill(signal);

    for (const client of polite) {
      assert.deepEqual(await client.closed, { code: 1001, reason: "the server is stopping" });
    }
    server.process.kill(signal);
    assert.deepEqual(await exited, [0, null]);
  });
}

test("--games leaves out the other games", async (t) => {
  const some = await serveDuring(t, ["--games", "free,swarm"]);
  assert.match(some.logs, /serving free, swarm at/);
  await assert.rejects(joinGame(some.wsUrl, { game: "arena" }), { code: 4004, reason: /has: free swarm$/ });

  const none = await whenReady(await serveDuring(t, ["--games", "none"]));
  const hosted = await host(none.wsUrl, {
    game: "arena",
    schema: { entities: { dot: {} } },
    create: () => ({}),
  });
  (await joinGame(none.wsUrl, { game: "arena" })).leave();
  await hosted.stop();

  const { status, stderr } = run(["serve", "--games", "fre"]);
  assert.equal(status, 2);
  assert.match(stderr, /there is no game 'fre'; this program has: arena free swarm/);
});

test("out of descriptors, it keeps its players and later accepts again", async (t) => {
  const launcher = ["sh", "-c", 'ulimit -n 64 && exec "$@"', "sh"];
  const server = await startCommand("serve", ["--threads", "2"], { launcher });
  t.after(() => server.stop());
  const player = await PlainClient.join(server);

  const { hostname, port } = new URL(server.httpUrl);
  const crowd = Array.from({ length: 100 }, () => connect(port, hostname));
  await eventually(() => server.logs.includes("Too many open files"));
  await player.receive(20);
  for (const socket of crowd) socket.destroy();

  await PlainClient.join(server);
});
