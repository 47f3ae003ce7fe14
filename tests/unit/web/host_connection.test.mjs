import assert from "node:assert/strict";
import { once } from "node:events";
import { test } from "node:test";
import { CloseCode, host } from "tickwire/host";
import { Type } from "../../support/protocol.mjs";
import { eventually } from "../../support/server.mjs";
import { startAcceptedHost, startFakeGateway } from "./fake_gateway.mjs";

const pong = { game: "pong", schema: { entities: {} }, create: () => ({}) };

/** The waits between connections are then all zero. */
const hurry = (t) => t.mock.method(Math, "random", () => 0);

test("declares the game with its schema and settings", async (t) => {
  const { line } = await startAcceptedHost(t, {
    schema: {
      entities: { ball: { position: "vec3", $id: { type: "integer[]", ownerOnly: true } } },
      input: { move: { type: "scalar", precision: 0.5, min: 0 } },
      view: { radius: 30, zUp: true },
    },
    token: "pass",
    capacity: 2,
    graceMs: 0,
  });
  const { game, token, capacity, graceMs, schema } = line.declaration;
  assert.deepEqual([game, token, capacity, graceMs], ["pong", "pass", 2, 0]);
  assert.deepEqual([schema.view.radius, schema.view.position, schema.view.zUp], [30, "position", true]);
  const summary = (it) => [it.name, it.type, it.precision, it.list, it.ownerOnly, it.min, it.max];
  assert.deepEqual([...schema.entities[0].properties, ...schema.input].map(summary), [
    ["position", Type.VEC3, 0.01, false, false, undefined, undefined],
    ["id", Type.INTEGER, 0, true, true, undefined, undefined],
    ["move", Type.SCALAR, 0.5, false, false, 0, undefined],
  ]);
});

test("names an unfit option", async (t) => {
  const { url } = await startFakeGateway(t);
  const withBall = (ball) => ({ schema: { entities: { ball } } });
  for (const [options, message] of [
    [{ tickrate: 30 }, /^options has no "tickrate"/],
    [{ create: undefined }, /^options.create must be a function/],
    [{ capacity: 0 }, /^options.capacity must be a whole number from 1 up, not 0/],
    [{ maxRewindMs: 20_000 }, /^options.maxRewindMs must be from 0 to 10000/],
    [{ token: 5 }, /^options.token must be a string or a function/],
    [{ token: () => {} }, /^what options.token gives must be a string/],
    [{ schema: { entities: {}, inputs: {} } }, /^schema has no "inputs"/],
    [withBall({ size: "float" }), /^schema.entities.ball.size must be one of scalar, /],
    [withBall({ size: { type: "scalar", step: 1 } }), /^schema.entities.ball.size has no "step"/],
    [withBall({ id: "integer" }), /^schema.entities.ball.id must be spelled "\$id"/],
  ]) {
    await assert.rejects(host(url, { ...pong, ...options }), { name: "TypeError", message });
  }
});

test("gives up at once if its first connection fails", async (t) => {
  const gateway = await startFakeGateway(t);
  await assert.rejects(host(`${gateway.url}/elsewhere?key=secret`, pong), {
    code: CloseCode.lost,
    message: /^could not host pong: could not reach ws:[^?]+\/elsewhere\/host: /,
  });

  const starting = host(gateway.url, pong);
  (await gateway.nextLine()).socket.close(CloseCode.unavailable, "too many hosts");
  await assert.rejects(starting, { name: "ConnectionError", reason: "too many hosts" });
});

test("comes back with a fresh token while the cause may pass, and not after a final refusal", async (t) => {
  hurry(t);
  let asked = 0;
  async function token() {
    if (++asked === 2) throw new Error("no back end");
    return `token ${asked}`;
  }
  const dispose = t.mock.fn();
  const { gateway, line, running, errors } = await startAcceptedHost(t, {
    token,
    create: () => ({ dispose }),
  });
  await line.turn([{ open: { name: "hall" } }]);
  line.socket.terminate();

  const second = await gateway.nextLine();
  assert.deepEqual([second.declaration.token, dispose.mock.callCount()], ["token 3", 1]);
  second.socket.close(CloseCode.restarting, "restarting");
  (await gateway.nextLine()).socket.close(CloseCode.unauthorized, "the token has expired");

  await assert.rejects(running.stopped, { code: CloseCode.unauthorized });
  assert.equal(asked, 4);
  assert.deepEqual(
    errors.map((message) => message.replace("pong is offline, and will try again: ", "")),
    [`lost the connection to ${gateway.url}/host`, "Error: no back end", "restarting"],
  );
});

test("leaves a server that answers no pings, and tries again", async (t) => {
  hurry(t);
  const intervals = t.mock.method(globalThis, "setInterval");
  const { gateway, errors } = await startAcceptedHost(t);
  // No pong can arrive between these.
  const [ping] = intervals.mock.calls.at(-1).arguments;
  for (let count = 0; count < 5; count++) ping();

  (await gateway.nextLine()).accept();
  assert.match(errors[0], /the server does not answer$/);
});

test("stops for good at a message that is no notice", async (t) => {
  const { line, running } = await startAcceptedHost(t);
  line.socket.send(Uint8Array.of(0xff));
  await assert.rejects(running.stopped, { code: CloseCode.malformedMessage });
});

test("stop closes in good order, and ends a wait between connections", async (t) => {
  const connected = await startAcceptedHost(t);
  const [[code]] = await Promise.all([once(connected.line.socket, "close"), connected.running.stop()]);
  assert.deepEqual([code, connected.errors], [CloseCode.normal, []]);

  t.mock.method(Math, "random", () => 1000);
  const waiting = await startAcceptedHost(t);
  waiting.line.socket.terminate();
  await eventually(() => waiting.errors.length === 1);
  await waiting.running.stop();
});
