// Which hosts a server takes, and what becomes of them when it stops.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { test } from "node:test";
import { CloseCode } from "tickwire";
import WebSocket from "ws";
import { startNats } from "../../support/nats.mjs";
import { create, HostMessageSchema, toBinary } from "../../support/protocol.mjs";
import { eventually, startCommand, whenReady } from "../../support/server.mjs";
import { launch, serveDuring } from "../harness.mjs";
import { hostDuring, playDuring } from "./hosted_game.mjs";

const secret = randomBytes(32).toString("hex");

async function tokenFor(...flags) {
  const { out } = await launch(["token", "--secret", secret, "--sub", "someone", ...flags]).ended;
  return out.trim();
}

test("with a secret, takes only a host with a token for that role and game", async (t) => {
  const server = await serveDuring(t, ["--secret", secret]);
  const [players, hosts] = await Promise.all([tokenFor(), tokenFor("--role", "host", "--game", "tag")]);
  for (const [options, reason] of [
    [{}, /needs a token/],
    [{ token: players }, /role is not host/],
    [{ token: hosts, game: "chess" }, /for another game/],
  ]) {
    await assert.rejects(hostDuring(t, server, options), { code: CloseCode.unauthorized, reason });
  }

  const admit = (request) => (request.claims.sub === "someone" ? request.accept() : request.refuse("who?"));
  const hosted = await hostDuring(t, server, { token: hosts, game: "tag", create: () => ({ admit }) });
  await playDuring(t, server, hosted, { token: players });
  await assert.rejects(playDuring(t, server, hosted, { token: hosts }), { code: CloseCode.unauthorized });
});

test("without a secret, refuses a host that has come through a proxy", async (t) => {
  const server = await serveDuring(t);
  const value = { protocolVersion: 1, game: "tag", schema: {} };
  const declaration = toBinary(
    HostMessageSchema,
    create(HostMessageSchema, { body: { case: "declaration", value } }),
  );
  async function answerTo(headers) {
    const socket = new WebSocket(`${server.wsUrl}/host`, { headers });
    socket.on("open", () => socket.send(declaration)).on("message", () => socket.close(1000, "accepted"));
    return (await once(socket, "close")).join(" ");
  }
  assert.match(await answerTo({}), /^1000/);
  assert.match(await answerTo({ "X-Forwarded-For": "127.0.0.1" }), /^4012 .*--secret/);
});

test("says why it will not take a game", async (t) => {
  const server = await whenReady(await serveDuring(t));
  const ball = { size: { type: "scalar", min: 2, max: 1 } };
  for (const [options, message] of [
    [{ game: "arena" }, /^could not host arena: the server has a game 'arena' of its own \(code 4003\)$/],
    [{ game: "my game" }, /bad game name/],
    [{ schema: { entities: { ball } } }, /size/],
    [{ tickRate: 10, sendEvery: 20 }, /send_every/],
  ]) {
    await assert.rejects(hostDuring(t, server, options), { name: "ConnectionError", message });
  }
});

for (const command of ["serve", "gateway"]) {
  test(`${command} stops cleanly with a host attached, which comes back to its successor`, async (t) => {
    const nats = command === "gateway" ? await startNats() : undefined;
    t.after(() => nats?.stop());
    async function start(flags = []) {
      const server = await startCommand(command, [...flags, ...(nats ? ["--nats", nats.url] : [])]);
      t.after(() => server.stop());
      return server;
    }
    const first = await start();
    const dispose = t.mock.fn();
    const hosted = await hostDuring(t, first, { create: () => ({ dispose }) });
    const { closed } = await playDuring(t, first, hosted, { reconnectForMs: 0 });

    assert.equal(await first.stop("SIGTERM"), 0, first.logs);
    await closed;
    assert.match(await eventually(() => hosted.errors[0]), /is offline, and will try again/);
    assert.equal(dispose.mock.callCount(), 1);

    const second = await start(["--port", new URL(first.wsUrl).port]);
    await playDuring(t, second, hosted);
  });
}
