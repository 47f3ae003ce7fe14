import assert from "node:assert/strict";
import { createHmac, randomBytes } from "node:crypto";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { CloseCode, connect, listRooms } from "tickwire";
import WebSocket from "ws";
import { startRelay } from "../support/relay.mjs";
import { eventually, startCommand } from "../support/server.mjs";
import { assertFails, joinMessage, launch, metricBecomes, PlainClient, serveDuring } from "./harness.mjs";

const secret = randomBytes(32).toString("hex");
const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;
const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
const claimsOf = (token) => JSON.parse(Buffer.from(token.split(".")[1], "base64url"));

function sign(payload, { key = secret, header = { alg: "HS256" }, hash = "sha256" } = {}) {
  const body = `${encode(header)}.${encode(payload)}`;
  return `${body}.${createHmac(hash, key).update(body).digest("base64url")}`;
}

const alices = (claims, how) => sign({ sub: "alice", exp: inSeconds(600), ...claims }, how);

async function refusalOf(server, message) {
  const client = await PlainClient.connect(server);
  client.socket.on("message", () => client.socket.close(1000, "was let in")).send(message);
  return client.closed;
}

function fileWith(t, text) {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-secret-"));
  t.after(() => rmSync(folder, { recursive: true }));
  writeFileSync(join(folder, "file"), text);
  return join(folder, "file");
}

function handshakeStatus(server, origin) {
  const socket = new WebSocket(`${server.wsUrl}/ws`, { origin, headers: { Host: "game.example" } });
  return new Promise((resolve, reject) => {
    socket.on("error", reject).on("open", () => socket.close());
    socket.on("upgrade", (response) => resolve(response.statusCode));
    socket.on("unexpected-response", (_, response) => resolve(response.resume().statusCode));
  });
}

test("the manual's back end makes tokens with which the web client joins and resumes", async (t) => {
  const manual = readFileSync(new URL("../../docs/security.md", import.meta.url), "utf8");
  const [, code] = /^## Tokens$.*?^```js\n(.*?)^```/ms.exec(manual);
  const { makeToken } = await import(`data:text/javascript,${encodeURIComponent(code)}`);
  const relay = await startRelay(t, await serveDuring(t, ["--secret", secret]));

  await assert.rejects(connect(relay.wsUrl, { game: "arena" }), { code: CloseCode.unauthorized });
  const token = makeToken(secret, { sub: "user-42", game: "arena", room: "duel-7" });
  const client = await connect(relay.wsUrl, { game: "arena", token });
  t.after(() => client.leave());
  assert.equal(client.room.name, "duel-7");
  relay.reset();
  await eventually(() => client.stats.resumes === 1);
});

test("a token function is asked before each connection, and may fail while the client reconnects", async (t) => {
  const relay = await startRelay(t, await serveDuring(t, ["--secret", secret]));
  let calls = 0;
  const token = async () => {
    if (++calls === 2) throw new Error("offline");
    return calls < 4 ? alices() : alices({ exp: inSeconds(-10) });
  };
  const client = await connect(relay.wsUrl, { game: "arena", spectator: true, token });
  t.after(() => client.leave());
  relay.reset();
  await eventually(() => client.stats.resumes === 1);
  assert.equal(calls, 3);

  const closed = new Promise((resolve) => client.on("close", resolve));
  relay.reset();
  assert.match((await closed).reason, /expired/);
});

test("`connect` tells why a token function failed, and can be cancelled while it waits for one", async (t) => {
  const server = await serveDuring(t, ["--secret", secret]);
  const attempt = (token, signal) => connect(server.wsUrl, { game: "arena", token, signal });
  await assert.rejects(
    attempt(() => Promise.reject(new Error("signed out"))),
    /options.token failed: signed out/,
  );
  await assert.rejects(
    attempt(() => undefined),
    /what options.token gives must be a string/,
  );

  const controller = new AbortController();
  let give;
  const waiting = attempt(
    () =>
      new Promise((resolve) => {
        give = resolve;
      }),
    controller.signal,
  );
  await eventually(() => give);
  controller.abort();
  await assert.rejects(waiting, { name: "AbortError" });
  give(alices());
  const client = await attempt(() => alices());
  t.after(() => client.leave());
  await metricBecomes(server, "gateway_connections", 1);
});

test("a bad token is refused, with its fault", async (t) => {
  const server = await serveDuring(t, ["--secret", secret]);
  const [header, payload, signature] = alices().split(".");
  const nested = JSON.parse(`${"[".repeat(500)}${"]".repeat(500)}`);
  for (const [token, fault] of [
    ["", /needs a token/],
    ["hello", /not a JSON Web Token/],
    ["..", /not a JSON Web Token/],
    [`${alices()}\0more`, /not a JSON Web Token/],
    [`${encode({ alg: "none" })}.${payload}.`, /HS256/],
    [alices({}, { header: { alg: "HS512" }, hash: "sha512" }), /HS256/],
    [alices({}, { header: { alg: "RS256" } }), /HS256/],
    [alices({}, { header: {} }), /not a JSON Web Token/],
    [alices({}, { header: { alg: 256 } }), /not a JSON Web Token/],
    [alices({}, { header: { alg: "HS256", crit: ["x"], x: 1 } }), /'crit' demands an extension/],
    [`${header}.${payload}.`, /signature/],
    [`${header}.${payload}.${signature.slice(0, -1)}`, /signature/],
    [`${header}.${encode({ sub: "admin", exp: inSeconds(600) })}.${signature}`, /signature/],
    [alices({}, { key: "" }), /signature/],
    [sign(["alice"]), /must be an object/],
    [alices({ nested }), /levels deep/],
    [alices({ sub: undefined }), /no 'sub'/],
    [alices({ sub: 42 }), /'sub' must be a string/],
    [alices({ room: null }), /'room' must be a string/],
    [alices({ role: "moderator" }), /'role' must be/],
    [alices({ role: "admin" }), /player or spectator/],
    [alices({ exp: undefined }), /no 'exp'/],
    [alices({ exp: `${inSeconds(600)}` }), /'exp' must be a number of seconds/],
    [alices({ exp: Date.now() }), /'exp' must be a number of seconds/],
    [alices({ exp: inSeconds(-10) }), /expired/],
    [alices({ nbf: inSeconds(300) }), /not valid yet/],
    [alices({ padding: "x".repeat(4096) }), /longer than 4096 bytes/],
  ]) {
    const { code, reason } = await refusalOf(server, joinMessage({ token }));
    assert.equal(code, CloseCode.unauthorized, `${fault}: ${reason}`);
    assert.match(reason, fault);
  }
  const token = alices({ exp: inSeconds(600) + 0.5, nbf: inSeconds(3), items: ["é", 1] });
  await PlainClient.join(server, { token });
});

test("a correctly signed token passes, whatever its type and the claims of others", async (t) => {
  const server = await serveDuring(t, ["--secret", secret]);
  for (const typ of ["at+jwt", "application/at+jwt", "jwt", "JOSE"])
    await PlainClient.join(server, { token: alices({}, { header: { alg: "HS256", typ } }) });
  await PlainClient.join(server, { token: alices({ exp: Date.UTC(9999, 11, 31) / 1000 }) });
  for (const claims of [{ id: 1e20 }, { name: "😀".slice(0, 1) }, { name: "\0" }, { role: "authenticated" }])
    await PlainClient.join(server, { token: alices(claims) });
});

test("secrets come from variables and files, and two are valid at once", async (t) => {
  const second = randomBytes(32).toString("hex");
  const flags = ["--second-secret-file", fileWith(t, `${second}\r\n`)];
  const server = await startCommand("serve", flags, { env: { TICKWIRE_SECRET: secret } });
  t.after(() => server.stop());
  for (const key of [secret, second]) await PlainClient.join(server, { token: alices({}, { key }) });
  assert.equal((await refusalOf(server, joinMessage())).code, CloseCode.unauthorized);
  assert.doesNotMatch(server.logs, /shorter than/);
});

test("`token` makes what `watch` needs, and `bots` make their own", async (t) => {
  const server = await serveDuring(t, ["--secret", secret]);
  const env = { TICKWIRE_SECRET_FILE: fileWith(t, secret) };
  const flags = ["--sub", "eve", "--role", "spectator", "--claim", "team=red", "--seconds", "900"];
  const token = (await launch(["token", ...flags], env).ended).out.trim();
  const { exp, ...claims } = claimsOf(token);
  assert.deepEqual(claims, { sub: "eve", role: "spectator", team: "red" });
  assert.ok(exp > inSeconds(840) && exp <= inSeconds(900));

  const visit = [server.wsUrl, "--game", "arena", "--seconds", "0.5"];
  assert.equal((await launch(["watch", ...visit, "--token", token]).ended).code, 0);
  await assertFails(launch(["watch", ...visit]), /needs a token \(close code 4012\)/);
  await assertFails(launch(["bots", ...visit, "--token", token]), /only for watching/);
  const bots = await launch(["bots", ...visit, "--count", "3", "--json"], env).ended;
  assert.equal(JSON.parse(bots.out).connected, 3);
});

test("neither help nor a complaint shows a secret", async (t) => {
  const help = await launch(["serve", "--secret", secret, "--help"], { TICKWIRE_SECRET: secret }).ended;
  assert.match(help.out, /--secret-file/);
  assert.ok(!help.out.includes(secret));

  for (const [args, cause] of [
    [["serve", "--secrets", secret], /not expected.*--secrets/],
    [["watch", "ws://127.0.0.1", "--game", "arena", `--secret=${secret}`], /not expected/],
    [["serve", "--secret-file", secret], /--secret-file: the file cannot be read: No such file/],
    [["serve", "--secret-file", fileWith(t, "\n")], /the secret is empty/],
    [["serve", "--secret-file", fileWith(t, "x".repeat(5000))], /over 4096 bytes/],
    [["serve", "--secret", ""], /the secret is empty/],
    [["serve", "--secret", secret, "--secret-file", fileWith(t, secret)], /excludes/],
    [["token", "--sub", "alice"], /--secret or --secret-file is required/],
    [["token", "--secret", secret, "--sub", ""], /'sub' must be/],
    [["serve", "--allow-origin", "game.example"], /'game.example' is not an origin/],
  ]) {
    const run = launch(args, { TICKWIRE_PORT: "0" });
    await assertFails(run, cause);
    assert.ok(!run.err.includes(secret), run.err);
  }
});

test("a short secret, and none beyond loopback, get a warning", async (t) => {
  const logsWith = async (...flags) => (await serveDuring(t, flags)).logs;
  assert.match(await logsWith("--secret", "hunter2"), /warning a secret is shorter than 32 bytes/);
  assert.match(await logsWith("--host", "0.0.0.0"), /warning listening beyond loopback/);
  assert.doesNotMatch(await logsWith("--host", "0.0.0.0", "--secret", secret), /beyond loopback/);
  assert.doesNotMatch(await logsWith(), /beyond loopback/);
});

test("the log holds nothing secret, and clients can neither break nor fill it", async (t) => {
  const server = await serveDuring(t, ["--secret", secret, "--log-level", "debug", "--log-format", "json"]);
  const [token, forged] = [alices(), alices({}, { key: "wrong" })];
  const { room, epoch, resumeToken } = (await PlainClient.join(server, { token })).welcome;
  assert.equal(resumeToken.length, 16);
  const resume = { token: resumeToken, epoch };
  await PlainClient.join(server, { token, room, resume });
  await refusalOf(server, joinMessage({ token: forged, room, resume }));

  const notUtf8 = Buffer.from(joinMessage({ token: `${token}!` }));
  notUtf8[notUtf8.lastIndexOf("!")] = 0xff;
  for (let i = 0; i < 30; i++) {
    assert.equal((await refusalOf(server, notUtf8)).code, CloseCode.malformedMessage);
  }
  await server.stop();

  const lines = server.logs.trim().split("\n");
  const complaints = lines.filter((line) => JSON.parse(line).message.includes("invalid UTF-8"));
  assert.equal(complaints.length, 10);
  const resumeForms = ["hex", "base64"].map((form) => Buffer.from(resumeToken).toString(form));
  // The last is how the log would show the raw bytes of a resume token.
  for (const hidden of [secret, ...token.split("."), ...forged.split("."), ...resumeForms, "\\x"]) {
    assert.ok(!server.logs.includes(hidden), hidden);
  }
});

test("with a secret, /rooms lists only what the bearer's token opens", async (t) => {
  const server = await serveDuring(t, ["--secret", secret]);
  for (const room of ["attic", "hall"]) await PlainClient.join(server, { room, token: alices() });
  const ask = (token) => listRooms(server.httpUrl, { token });
  const listed = async (claims) => (await ask(alices(claims))).map(({ name }) => name);

  await eventually(async () => (await listed({ role: "host" })).length === 2);
  assert.deepEqual(await listed({ room: "hall" }), ["hall"]);
  assert.deepEqual(await listed({ game: "swarm" }), []);
  await assert.rejects(ask(undefined), /status 401/);
  await assert.rejects(ask(alices({ exp: inSeconds(-10) })), /status 401, .*the token has expired$/);
  await assert.rejects(ask(`${alices()}\n`), /options.token must be printable ASCII, with no spaces$/);
});

test("only the pages of allowed origins connect or read /rooms, and clients that are no pages", async (t) => {
  const server = await serveDuring(t, [
    ...["--allow-origin", "https://game.example:3001, HTTPS://Shop.example:443/"],
    ...["--allow-origin", "capacitor://localhost"],
  ]);
  for (const [origin, status] of [
    ["https://game.example:3001", 101],
    ["https://shop.example", 101],
    ["capacitor://localhost", 101],
    [undefined, 101],
    ["https://game.example", 403],
    ["https://other.example", 403],
    ["null", 403],
  ]) {
    assert.equal(await handshakeStatus(server, origin), status, origin);
    const { headers } = await fetch(`${server.httpUrl}/rooms`, { headers: origin && { origin } });
    assert.equal(headers.get("access-control-allow-origin"), (status === 101 && origin) || null);
  }
  await eventually(() => server.logs.includes("refused a page from https://other.example"));
  assert.equal(await handshakeStatus(await serveDuring(t), "https://other.example"), 101);
});
