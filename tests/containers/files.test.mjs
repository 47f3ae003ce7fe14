import assert from "node:assert/strict";
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { describe, it } from "node:test";
import { parse } from "yaml";
import { program } from "../support/server.mjs";
import { readServices } from "./compose.mjs";
import { read, repository } from "./dockerfile.mjs";
import { outputOf } from "./processes.mjs";

const at = (path) => join(repository, path);

describe("the files for containers", () => {
  it("pass Compose's own validation", async () => {
    await outputOf([
      "docker-compose",
      "--file",
      at("docker-compose.yml"),
      "--profile",
      "monitoring",
      "config",
      "-q",
    ]);
  });

  // On loopback, the other tests could not tell.
  it("listen where other containers can reach them", () => {
    for (const { build, environment } of Object.values(readServices())) {
      if (build) assert.equal(environment.TICKWIRE_HOST, "0.0.0.0");
    }
    assert.match(read("docker/nats.conf"), /^listen: "0\.0\.0\.0:/m);
  });

  it("pass promtool's checks, with a case that fires each alert", async () => {
    await outputOf(["promtool", "check", "config", at("docker/prometheus/prometheus.yml")]);
    await outputOf(["promtool", "check", "rules", "--lint-fatal", at("docker/prometheus/alerts.yml")]);
    await outputOf(["promtool", "test", "rules", at("tests/containers/alerts.yml")]);

    const cases = parse(read("tests/containers/alerts.yml")).tests.flatMap((test) => test.alert_rule_test);
    const fired = cases.filter((each) => each.exp_alerts).map((each) => each.alertname);
    const { rules } = parse(read("docker/prometheus/alerts.yml")).groups[0];
    assert.deepEqual(new Set(fired), new Set(rules.map((rule) => rule.alert)));
  });
});

describe("the image's install component", () => {
  it("gives a program that runs, with all its pages beside it", async (t) => {
    const prefix = mkdtempSync(join(tmpdir(), "tickwire-install-"));
    t.after(() => rmSync(prefix, { recursive: true }));
    await outputOf(["cmake", "--install", at("build"), "--prefix", prefix, "--component", "runtime"]);
    assert.deepEqual(readdirSync(prefix).sort(), ["bin", "share"]);

    assert.match(await outputOf([join(prefix, "bin/tickwire"), "--version"]), /\d+\.\d+\.\d+/);
    const pages = "share/tickwire/web";
    assert.deepEqual(readdirSync(join(prefix, pages)), readdirSync(at(`build/${pages}`)));
  });
});

describe("scripts/packages/runtime.txt", () => {
  const release = existsSync("/etc/debian_version") ? readFileSync("/etc/debian_version", "utf8") : "";
  const skip = !release.startsWith("12.") && "it names packages of Debian 12";

  it("brings every library that the program loads", { skip }, async () => {
    const listed = read("scripts/packages/runtime.txt").match(/^lib\S+/gm);
    const tree = await outputOf([
      "apt-cache",
      "depends",
      "--recurse",
      "--important",
      "--installed",
      ...listed,
    ]);
    const files = await outputOf(["dpkg-query", "--listfiles", ...tree.match(/^\w\S+/gm)]);
    for (const library of (await outputOf(["ldd", program])).match(/\S+(?= =>)/g)) {
      assert.ok(files.includes(`/${library}\n`), `no listed package brings ${library}`);
    }
  });
});
