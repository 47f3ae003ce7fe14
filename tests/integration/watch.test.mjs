import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import net from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, test } from "node:test";
import tls from "node:tls";
import { WebSocketServer } from "ws";
import { startRelay } from "../support/relay.mjs";
import { eventually, startServer } from "../support/server.mjs";
import { assertFails, launch } from "./harness.mjs";

const radius = 10;
const metresPerSecond = 2;

/** One entity walks along the x axis, so that its x tells the recording's time; another circles in step. */
function recording() {
  const rows = ["time_ms,entity,x,y", '0,"=SUM(1,""2"")",3,4', "0,-1,5,6"];
  for (let ms = 0; ms <= 300_000; ms += 17 + (ms % 13)) {
    const { x, y } = circleAt(ms / 1000);
    rows.push(`${ms},walker,${(metresPerSecond * ms) / 1000},0`, `${ms},circler,${x},${y}`);
  }
  return rows.join("\n");
}

function circleAt(seconds) {
  return { x: radius * Math.cos(seconds / 2), y: radius * Math.sin(seconds / 2) };
}

const watch = (args, env) => launch(["watch", ...args], env);

function pathOf(entity, csv) {
  return csv
    .split("\n")
    .map((line) => line.split(","))
    .filter((cells) => cells[1] === entity)
    .map(([ms, , x, y]) => ({ ms: Number(ms), x: Number(x), y: Number(y) }));
}

async function drawing(run, frames = 1) {
  await eventually(() => run.code !== undefined || pathOf("circler", run.out).length > frames);
  assert.equal(run.code, undefined, run.err);
  return run;
}

async function assertEndsCleanly(run) {
  await run.ended;
  assert.deepEqual({ code: run.code, err: run.err }, { code: 0, err: "" });
}

async function interrupt(run) {
  run.child.kill("SIGINT");
  await assertEndsCleanly(run);
}

/** Runs `use` with the port of `listener`, which then closes. */
async function withPort(listener, use) {
  if (listener.listen) listener.listen(0, "127.0.0.1");
  await once(listener, "listening");
  try {
    return await use(listener.address().port);
  } finally {
    listener.close();
  }
}

describe("tickwire watch", () => {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-watch-"));
  const file = join(folder, "motion.csv");
  const certificate = join(folder, "certificate.pem");
  const key = join(folder, "key.pem");
  const playback = ["--game", "playback"];
  let server;

  before(async () => {
    writeFileSync(file, recording());
    const request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 2 -subj /CN=relay";
    const names = ["-addext", "subjectAltName=DNS:localhost"];
    execFileSync("openssl", [...request.split(" "), ...names, "-keyout", key, "-out", certificate], {
      stdio: "ignore",
    });
    server = await startServer(["--playback", file]);
  });

  after(async () => {
    await server?.stop();
    rmSync(folder, { recursive: true });
  });

  function tlsRelay() {
    return tls.createServer({ cert: readFileSync(certificate), key: readFileSync(key) }, (outer) => {
      const inner = net.connect(new URL(server.wsUrl).port, "127.0.0.1");
      outer.on("error", () => inner.destroy()).pipe(inner);
      inner.on("error", () => outer.destroy()).pipe(outer);
    });
  }

  test("draws a recording on its true path, and ends cleanly on Ctrl-C", async () => {
    const run = await drawing(watch([server.wsUrl, ...playback, "--room", "path"]), 120);
    await interrupt(run);

    assert.match(run.out, /^time_ms,entity,x,y\n(\d+\.\d{3},.+,-?\d+\.\d{4},-?\d+\.\d{4}\n)+$/);
    const walker = pathOf("walker", run.out);
    const errors = pathOf("circler", run.out).map(({ x, y }, frame) => {
      const truth = circleAt(walker[frame].x / metresPerSecond);
      return Math.hypot(x - truth.x, y - truth.y);
    });
    // A busy machine stalls the server now and then, and the client has to guess.
    const median = errors.sort((a, b) => a - b)[errors.length >> 1];
    assert.ok(median < 0.03, `${median} m from the path`);
    assert.ok(new Set(walker.map(({ x }) => x)).size > walker.length / 2, "it moves between snapshots");
  });

  test("keeps labels as text, for CSV readers and spreadsheets", async () => {
    const run = await drawing(watch([server.httpUrl], { TICKWIRE_GAME: "playback" }));
    await interrupt(run);

    assert.ok(run.out.includes(`,"'=SUM(1,""2"")",3.0000,4.0000\n`), run.out);
    assert.ok(run.out.includes(",-1,5.0000,6.0000\n"), run.out);
  });

  test("stops after --seconds, at no more than 60 frames a second", async () => {
    const run = watch([server.wsUrl, ...playback, "--seconds", "1"]);
    await assertEndsCleanly(run);

    const times = pathOf("walker", run.out).map(({ ms }) => ms);
    assert.ok(times.length > 0 && times.length <= 60, `${times.length} frames`);
    assert.ok(times.every((ms, i) => ms < 1000 && (i === 0 || ms > times[i - 1])));
  });

  test("takes a method and a simulated network", async () => {
    const flags = ["--method", "interpolate", "--latency", "150", "--jitter", "20"];
    const start = performance.now();
    const run = await drawing(watch([server.wsUrl, ...playback, ...flags]));
    assert.ok(performance.now() - start > 4 * 130, "joining takes two round trips");
    await interrupt(run);

    await assertFails(watch([server.wsUrl, ...playback, "--method", "magic"]), /--method: magic not in/);
    await assertFails(watch([server.wsUrl, ...playback, "--latency", "nan"]), /--latency: must be from 0/);
  });

  test("ends cleanly when its reader goes away", async () => {
    const run = await drawing(watch([server.wsUrl, ...playback]));
    run.child.stdout.destroy();
    await assertEndsCleanly(run);
  });

  test("says why it was refused", async () => {
    const run = watch([server.wsUrl, "--game", "chess"]);
    await assertFails(run, /chess/);
    assert.equal(run.out, "");
    await assertFails(watch([server.wsUrl, ...playback, "--room", "no spaces"]), /name/);
    await assertFails(watch([`${server.wsUrl}/wrong`, ...playback]), /HTTP 404 .* \/wrong\/ws/);
    await assertFails(watch(["127.0.0.1:1", ...playback]), /URL has no scheme/);
  });

  test("says that nothing is listening", async () => {
    const port = await withPort(net.createServer(), (free) => free);
    await assertFails(watch([`ws://127.0.0.1:${port}`, ...playback]), /cannot connect to 127.*refused/);
  });

  test("reconnects, says so, and draws again", async (t) => {
    const relay = await startRelay(t, server);
    const run = await drawing(watch([relay.wsUrl, ...playback]));
    relay.reset();
    await eventually(() => run.err.includes("reconnected"));
    await drawing(run, pathOf("circler", run.out).length + 10);
    run.child.kill("SIGINT");

    assert.equal((await run.ended).code, 0);
    assert.match(run.err, /^reconnecting: lost the connection .*\nreconnected\n$/);
  });

  test("fails if it ends while the server is gone", async (t) => {
    const doomed = await startServer(["--playback", file]);
    t.after(() => doomed.stop());
    const run = await drawing(watch([doomed.wsUrl, ...playback]));
    doomed.process.kill("SIGKILL");
    await eventually(() => run.err.includes("reconnecting"));
    run.child.kill("SIGINT");

    assert.equal((await run.ended).code, 1);
    assert.match(run.err, /\ntickwire: ended without a connection: .*127.*\n$/);
  });

  test("keeps the URL's prefix and query, and shows a server's reason on one line", async () => {
    const refuser = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on(
      "connection",
      (socket, request) => {
        socket.on("message", (_, isBinary) => socket.close(4005, `${request.url}\nbinary: ${isBinary}`));
      },
    );
    await withPort(refuser, (port) =>
      assertFails(
        watch([`ws://127.0.0.1:${port}/games/a/?k=1`, ...playback]),
        /\/games\/a\/ws\?k=1\\x0abinary: true/,
      ),
    );
  });

  test("refuses a message that is too large", async () => {
    const flooder = new WebSocketServer({ host: "127.0.0.1", port: 0 }).on("connection", (socket) => {
      socket.on("error", () => socket.terminate()).send(Buffer.alloc(16 * 1024 * 1024 + 1));
    });
    await withPort(flooder, (port) =>
      assertFails(watch([`ws://127.0.0.1:${port}`, ...playback]), /more than/),
    );
  });

  test("watches over TLS, and names the host that it wants", async () => {
    const relay = tlsRelay();
    const connected = once(relay, "secureConnection");
    await withPort(relay, async (port) => {
      await interrupt(
        await drawing(watch([`wss://localhost:${port}`, ...playback], { SSL_CERT_FILE: certificate })),
      );
    });
    assert.equal((await connected)[0].servername, "localhost");
  });

  test("trusts neither an unknown certificate nor one for another host", async () => {
    await withPort(tlsRelay(), async (port) => {
      await assertFails(watch([`wss://localhost:${port}`, ...playback]), /not trusted: self.signed/);
      await assertFails(
        watch([`wss://127.0.0.1:${port}`, ...playback], { SSL_CERT_FILE: certificate }),
        /not trusted: IP address mismatch/,
      );
    });
  });
});
