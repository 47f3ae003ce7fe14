import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { get } from "node:https";
import { text } from "node:stream/consumers";
import { after, before, describe, it } from "node:test";
import { assertFails, launch } from "../integration/harness.mjs";
import { startNginx } from "../support/nginx.mjs";
import { eventually, startServer } from "../support/server.mjs";
import { launchBrowser, patience, Tab } from "./browser.mjs";
import { ownName } from "./fighter.mjs";

/** Unlike `fetch`, it sends the path as it is. */
async function request({ port, certificate }, path, headers = {}) {
  const options = { host: "localhost", family: 4, port, path, headers, ca: readFileSync(certificate) };
  const [response] = await once(get({ ...options, agent: false }), "response");
  return { status: response.statusCode, headers: response.headers, body: await text(response) };
}

const trusting = (proxy) => ({ SSL_CERT_FILE: proxy.certificate });

describe("behind nginx, with docker/nginx.conf", () => {
  let server;
  let proxy;
  before(async () => {
    server = await startServer();
    proxy = await startNginx(server.httpUrl);
  });
  after(() => Promise.all([proxy?.stop(), server?.stop()]));

  it("a page plays over wss:// under the prefix, and tickwire watch sees it move", async (t) => {
    const browser = await launchBrowser();
    t.after(() => browser.close());
    // Without the final slash, as people type it.
    const tab = await Tab.open(t, browser, `${proxy.httpUrl}?bots=0&room=tls`, { ignoreHTTPSErrors: true });
    await ownName(tab);
    assert.equal(tab.page.url(), `${proxy.httpUrl}/?bots=0&room=tls`);

    const watch = launch(["watch", proxy.wsUrl, "--game", "arena", "--room", "tls"], trusting(proxy));
    t.after(() => watch.child.kill());
    const rows = () => watch.out.split("\n").slice(1, -1);
    const distinct = (part) => new Set(rows().map((row) => String(row.split(",").slice(...part)))).size;
    const keys = ["KeyA", "KeyD"];
    await eventually(async () => {
      assert.equal(watch.err, "");
      await tab.page.keyboard.press(keys.reverse()[0], { delay: 200 });
      const [entities, places] = [distinct([1, 2]), distinct([1])];
      return places > entities + 10;
    }, patience);
    assert.deepEqual(tab.problems, []);
  });

  it("native bots play over wss://", async () => {
    const flags = ["--game", "arena", "--count", "3", "--seconds", "1", "--json"];
    const run = await launch(["bots", `${proxy.wsUrl}/`, ...flags], trusting(proxy)).ended;

    assert.equal(run.code, 0, run.err);
    const { connected, disconnects, snapshots } = JSON.parse(run.out);
    assert.deepEqual({ connected, disconnects }, { connected: 3, disconnects: 0 });
    assert.ok(snapshots > 0);
  });

  it("the native client refuses a certificate that is unknown, or for another host", async (t) => {
    const impostor = await startNginx(server.httpUrl, "other.example");
    t.after(() => impostor.stop());
    const watch = ({ wsUrl }, env) => launch(["watch", wsUrl, "--game", "arena"], env);

    await assertFails(watch(proxy), /not trusted: self.signed/);
    await assertFails(watch(impostor, trusting(impostor)), /not trusted: hostname mismatch/);
  });

  it("/metrics is hidden, however it is spelled", async () => {
    assert.match(await (await fetch(`${server.httpUrl}/metrics`)).text(), /tickwire_/);
    assert.equal((await request(proxy, "/play/rooms?game=none")).body, '{"rooms":[]}');

    const spellings = [
      "metrics",
      "metrics?x",
      "%6detrics",
      "%256detrics",
      "metrics%3F",
      "metrics%23",
      "/metrics",
    ];
    const paths = [
      "/metrics",
      "/play/x/../metrics",
      "/play%2fmetrics",
      ...spellings.map((end) => `/play/${end}`),
    ];
    for (const path of paths) assert.equal((await request(proxy, path)).status, 404, path);
  });

  it("the gateway is told the client's real address, and the host with its port", async (t) => {
    const mirror = createServer(({ url, headers }, response) =>
      response.end(JSON.stringify({ url, headers })),
    );
    await once(mirror.listen(0, "127.0.0.1"), "listening");
    const front = await startNginx(`http://127.0.0.1:${mirror.address().port}`);
    t.after(() => Promise.all([front.stop(), mirror.close()]));

    const { body } = await request(front, "/play/ws?k=1", { "X-Forwarded-For": "198.51.100.9" });

    const { url, headers } = JSON.parse(body);
    assert.deepEqual(
      [url, headers["x-forwarded-for"], headers.host],
      ["/ws?k=1", "127.0.0.1", `localhost:${front.port}`],
    );
  });
});
