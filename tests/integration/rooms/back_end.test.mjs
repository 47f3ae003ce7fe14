import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { request } from "node:http";
import { test } from "node:test";
import { CloseCode, connect } from "tickwire";
import { eventually, startCommand, whenReady } from "../../support/server.mjs";
import { joinMessage, launch, PlainClient, serveDuring } from "../harness.mjs";

const env = { TICKWIRE_SECRET: randomBytes(32).toString("hex") };

async function tokenFor(...flags) {
  return (await launch(["token", ...flags], env).ended).out.trim();
}

async function serveBackEnd(t) {
  const server = await whenReady(await startCommand("serve", ["--threads", "2"], { env }));
  t.after(() => server.stop());
  const token = await tokenFor("--sub", "lobby", "--role", "backend");
  const ask = (method, path, body) =>
    fetch(`${server.httpUrl}/backend/rooms${path}`, {
      method,
      headers: { Authorization: `Bearer ${token}` },
      body: body && JSON.stringify(body),
    });
  return { server, token, ask };
}

test("a back end creates a room for two players, lists it and closes it", async (t) => {
  const { server, ask } = await serveBackEnd(t);
  const created = await ask("POST", "/arena", { unlisted: true, locked: true, seats: [{ sub: "ann" }, {}] });
  assert.equal(created.status, 201);
  const { room, seats } = await created.json();
  const join = async (sub, more) =>
    connect(server.wsUrl, { game: "arena", room, token: await tokenFor("--sub", sub), ...more });

  await assert.rejects(join("eve"), { code: CloseCode.roomLocked });
  const players = [await join("ann"), await join("bob", { reservation: seats[1].reservation })];
  const listed = await eventually(async () => (await (await ask("GET", "?game=arena")).json()).rooms[0]);
  assert.deepEqual([listed.name, listed.players, listed.unlisted], [room, 2, true]);

  assert.equal((await ask("DELETE", `/arena/${room}`, { reason: "time" })).status, 200);
  for (const player of players) {
    const { code, reason } = await new Promise((resolve) => player.on("close", resolve));
    assert.deepEqual([code, reason], [CloseCode.roomClosed, "time"]);
  }
});

test("a body past the limit is refused, and a back end's token joins no room", async (t) => {
  const { server, token, ask } = await serveBackEnd(t);
  const refused = await ask("POST", "/arena", { options: { map: "x".repeat(70_000) } });
  assert.deepEqual([refused.status, await refused.text()], [413, "A body has at most 64 KiB.\n"]);

  const client = await PlainClient.connect(server);
  client.socket.send(joinMessage({ token }));
  assert.equal((await client.closed).code, CloseCode.unauthorized);
});

test("a client that waits to be asked for its body is asked", async (t) => {
  const { server, token } = await serveBackEnd(t);
  const headers = { Authorization: `Bearer ${token}`, Expect: "100-continue" };
  const asking = request(`${server.httpUrl}/backend/rooms/arena/cup`, { method: "PUT", headers });
  await once(asking, "continue");
  const [response] = await once(asking.end('{"locked":true}'), "response");
  assert.equal(response.resume().statusCode, 201);
});

test("a server without a secret has no back end", async (t) => {
  const server = await serveDuring(t);
  const response = await fetch(`${server.httpUrl}/backend/rooms/arena`, { method: "POST" });
  assert.equal(response.status, 403);
  assert.match(await response.text(), /needs a secret/);
});
