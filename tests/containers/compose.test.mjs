import assert from "node:assert/strict";
import { once } from "node:events";
import net from "node:net";
import { after, before, describe, it } from "node:test";
import { parse } from "yaml";
import { eventually, program } from "../support/server.mjs";
import { readServices, up } from "./compose.mjs";
import { read } from "./dockerfile.mjs";
import { Loopback } from "./loopback.mjs";
import { assertPlayable } from "./processes.mjs";

// As from `openssl rand -hex`. A leading digit is the hard case for the NATS server's parser.
const services = readServices({ NATS_PASSWORD: "7c41e09b" });
const ours = Object.keys(services).filter((name) => services[name].build);
const publishedPort = (name) => services[name].ports[0].split(":").at(-1);

describe("the services of docker-compose.yml, as processes", () => {
  let loopback;
  let running;

  before(async () => {
    loopback = await Loopback.create(Object.keys(services));
    running = await up(loopback, services);
  });
  after(() => loopback.close());

  const play = () =>
    assertPlayable(loopback.port("gateway", publishedPort("gateway")), (args) => [program, ...args]);

  async function query(expression) {
    const path = `/api/v1/query?query=${encodeURIComponent(expression)}`;
    const response = await loopback.fetch("prometheus", publishedPort("prometheus"), path);
    return (await response.json()).data.result;
  }

  it("can be played on the published port", play);

  it("publish the page and not the metrics", async () => {
    assert.equal((await loopback.fetch("gateway", publishedPort("gateway"), "/")).status, 200);
    assert.equal((await loopback.fetch("gateway", publishedPort("gateway"), "/metrics")).status, 404);
  });

  it("keep NATS unpublished, behind a password, with its data on a volume", async () => {
    assert.equal(services.nats.ports, undefined);

    const socket = net.connect(loopback.port("nats", 4222), "127.0.0.1");
    const [greeting] = await once(socket, "data");
    socket.destroy();
    assert.match(String(greeting), /"auth_required":true/);

    const jetStream = await (await loopback.fetch("nats", 8222, "/jsz")).json();
    assert.ok(jetStream.streams > 0);
    assert.match(jetStream.config.store_dir, /\/nats\/data\//);
  });

  it("are all scraped, and serve every series that an alert selects", async () => {
    await eventually(async () => (await query("up == 1")).length === ours.length, { intervalMs: 200 });

    for (const { alert, expr } of parse(read("docker/prometheus/alerts.yml")).groups[0].rules) {
      const selectors = expr.match(/\b(tickwire_\w+|up)\b(\{[^}]*\})?/g);
      assert.ok(selectors, `${alert} selects nothing of ours`);
      for (const selector of selectors)
        assert.notDeepEqual(await query(selector), [], `${alert}: ${selector}`);
    }
  });

  it("can still be played when one simulation has stopped", async () => {
    assert.equal(await running["simulation-1"].stop(), 0);
    assert.equal(await running["simulation-1"].isHealthy(), false);
    await play();
  });

  it("turn unhealthy without NATS", async () => {
    await running.nats.stop();
    for (const name of ["gateway", "simulation-2"]) {
      await eventually(async () => !(await running[name].isHealthy()), { intervalMs: 100 });
    }
  });

  it("stop cleanly, having logged only JSON and never the password", async () => {
    assert.deepEqual(await Promise.all(ours.map((name) => running[name].stop())), [0, 0, 0]);
    for (const line of ours.flatMap((name) => running[name].err.trimEnd().split("\n"))) {
      assert.doesNotThrow(() => JSON.parse(line), line);
      assert.doesNotMatch(line, /7c41e09b/);
    }
  });
});
