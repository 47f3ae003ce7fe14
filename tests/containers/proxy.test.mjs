// docker/nginx.conf in front of docker-compose.yml, with the settings of docs/deploying.md.
import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import net from "node:net";
import { test } from "node:test";
import { CloseCode, connect } from "tickwire";
import { host } from "tickwire/host";
import WebSocket from "ws";
import { joinMessage } from "../integration/harness.mjs";
import { startNginx } from "../support/nginx.mjs";
import { eventually } from "../support/server.mjs";
import { readServices, up } from "./compose.mjs";
import { read } from "./dockerfile.mjs";
import { Loopback } from "./loopback.mjs";

/** Like a published port, it hides who connected: the gateway sees this address. */
const bridgeAddress = "127.0.0.9";

async function startBridge(t, port) {
  const bridge = net.createServer((outside) => {
    const inside = net.connect({ port, host: "127.0.0.1", localAddress: bridgeAddress });
    outside.pipe(inside).pipe(outside);
    outside.on("error", () => inside.destroy());
    inside.on("error", () => outside.destroy());
  });
  await once(bridge.listen(0, "127.0.0.1"), "listening");
  t.after(() => bridge.close());
  return `ws://127.0.0.1:${bridge.address().port}`;
}

test("behind nginx, compose tells players apart, and takes a host while players need no token", async (t) => {
  const settings = { TICKWIRE_TRUSTED_PROXY: bridgeAddress, TICKWIRE_HOST_SECRET: "h".repeat(32) };
  const { prometheus: _, ...services } = readServices(settings);
  const { environment } = services.gateway;
  environment.TICKWIRE_MAX_CONNECTIONS_PER_ADDRESS = "4";
  const loopback = await Loopback.create(Object.keys(services));
  t.after(() => loopback.close());
  await up(loopback, services);
  const published = await startBridge(t, loopback.port("gateway", 8080));
  const nginx = await startNginx(published);
  t.after(() => nginx.stop());

  async function joinFrom(localAddress) {
    const ca = readFileSync(nginx.certificate);
    const socket = new WebSocket(`${nginx.wsUrl}/ws`, { ca, localAddress, family: 4 });
    t.after(() => socket.terminate());
    socket.on("open", () => socket.send(joinMessage()));
    return new Promise((resolve, reject) => {
      socket
        .on("message", () => resolve("joined"))
        .on("close", resolve)
        .on("error", reject);
    });
  }
  for (let i = 0; i < 4; i++) assert.equal(await joinFrom("127.0.0.2"), "joined");
  assert.equal(await joinFrom("127.0.0.2"), CloseCode.addressLimit);
  assert.equal(await joinFrom("127.0.0.3"), "joined");

  const [, command] = /^docker compose exec gateway sh -c '(.*)'$/m.exec(read("docs/deploying.md"));
  const minting = loopback.start("gateway", ["sh", "-c", command], environment);
  assert.equal(await minting.ended, 0, minting.err);
  const options = { game: "tag", schema: { entities: { ball: { at: "vec2" } } }, create: () => ({}) };
  await assert.rejects(host(published, options), { code: CloseCode.unauthorized });
  const hosting = await host(published, { ...options, token: minting.out.trim() });
  const player = await eventually(() => connect(published, { game: "tag" }).catch(() => false));
  await player.leave();
  await hosting.stop();
});

test("compose passes on each setting that the manual lists", () => {
  const names = read("docs/deploying.md").match(/(?<=^\| (`\w+`, )*`)TICKWIRE_\w+/gm);
  assert.ok(names.includes("TICKWIRE_TRUSTED_PROXY"));
  for (const name of names) assert.equal(readServices({ [name]: "set" }).gateway.environment[name], "set");
});
