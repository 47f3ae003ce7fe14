// Builds the C# client, and runs each test in the .cs files here as a process of its own.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { after, before, describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import { host } from "tickwire/host";
import { launchBrowser, Tab } from "../browser/browser.mjs";
import { startRelay } from "../support/relay.mjs";
import { built, startServer } from "../support/server.mjs";
import { kickabout, quest } from "./games.mjs";
import { compile, env, mcs } from "./runtime.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const folder = built("tests/csharp");
const sources = readdirSync(join(root, "tests/csharp"))
  .filter((name) => name.endsWith(".cs"))
  .map((name) => join(root, "tests/csharp", name));

let runtime, program;

/** For a test that needs no server. Returns what it prints. */
const output = (name, input) =>
  execFileSync(runtime, [...program, name], { env, input, encoding: "utf8", maxBuffer: 1 << 27 });

/** Runs a test with a relay before the server. The test may ask to `cut` and to `mend` it. */
async function play(t, name, server) {
  const relay = await startRelay(t, server);
  const child = spawn(runtime, [...program, name, relay.wsUrl], { env });
  t.after(() => child.kill("SIGKILL"));
  let errors = "";
  child.stderr.on("data", (text) => {
    errors += text;
  });
  createInterface(child.stdout).on("line", (line) => {
    if (line === "cut" || line === "mend") child.stdin.write(`${relay[line]()}\n`);
    else errors += `${line}\n`;
  });
  const [code] = await once(child, "close");
  assert.equal(code, 0, errors);
}

/** In a page: draws, and starts to walk once another player has walked and has taken an item. */
async function playInPage(url) {
  const { connect } = await import("/tickwire.js");
  const client = await connect(url, { game: "quest", room: "shared", joinOptions: { name: "browser" } });
  let other;
  setInterval(() => {
    const { entities } = client.sample();
    other ??= entities.find(({ position, bag }) => position.x > 1 && bag.length > 0);
  }, 16);
  while (!other) await new Promise((resolve) => setTimeout(resolve, 16));
  client.setInput({ move: { x: 0, y: 1 } });
  client.send("take", { item: { name: "torch", rarity: "common", count: 1 } });
  return { name: other.name, bag: other.bag.map((item) => ({ ...item })) };
}

describe("the C# client", () => {
  let server;
  let hosts = [];
  before(async () => {
    mkdirSync(folder, { recursive: true });
    [runtime, ...program] = await compile(folder, "Tickwire.Tests", sources);
    server = await startServer();
    hosts = await Promise.all([quest, kickabout].map((game) => host(server.wsUrl, game)));
  });
  after(async () => {
    await Promise.all(hosts.map((each) => each.stop()));
    await server?.stop();
  });

  it("lays out each struct as the header does", () => {
    const input = output("Offline.PrintLayouts");
    assert.match(input, /offsetof\(tickwire_scene, events_lost\)/);
    execFileSync("gcc", ["-fsyntax-only", "-Iclients/c/include", "-xc", "-"], { cwd: root, input });
  });

  it("draws the same bits as the C++ client, by every method", () => {
    const transcript = execFileSync(built("tests/bin/write_transcript"), {
      encoding: "utf8",
      maxBuffer: 1 << 27,
    });
    const expected = transcript.split("\n").filter((line) => line.startsWith("sample "));
    const drawn = output("Transcript.Replay", transcript).trimEnd().split("\n");
    assert.ok(expected.length > 500);
    assert.equal(drawn.length, expected.length);
    for (const [index, line] of expected.entries()) assert.equal(drawn[index], line);
  });

  for (const name of [
    "Offline.CallbacksAreStaticAndMarked",
    "Offline.EveryTypePassesThroughTheLibrary",
    "Offline.MistakesNameTheirCause",
    "Offline.KeptRecordsAreCopiesOrErrors",
    "Offline.TheInterpolatorDrawsBetweenStatesWithNoGarbage",
    "Playing.Resumes",
    "Playing.FailsToJoin",
    "Playing.Requests",
    "Playing.RaisesEvents",
    "Playing.LeavesAndComesBack",
    "Playing.GetsALargeMessageAndAKick",
    "Playing.OwnsEntities",
    "Playing.ListsRooms",
    "Playing.FindsAMatch",
    "Predicting.TheAvatar",
    "Predicting.TheWorld",
    "Predicting.ExceptionsComeOutOfSample",
    "Predicting.SteadyFramesAllocateNothing",
    "Manual.Runs",
  ])
    it(name, (t) => play(t, name, server));

  it("plays beside a browser", async (t) => {
    const browser = await launchBrowser();
    t.after(() => browser.close());
    const { page, problems } = await Tab.open(t, browser, `${server.httpUrl}/healthz`);
    await page.waitForLoadState();
    const [seen] = await Promise.all([
      page.evaluate(playInPage, server.wsUrl),
      play(t, "Playing.BesideABrowser", server),
    ]);
    assert.deepEqual(seen, { name: "Zoë", bag: [{ name: "arrow", rarity: "rare", count: 20 }] });
    assert.deepEqual(problems, []);
  });

  it("has compiled the manual's code, and parses what needs an engine", async () => {
    const squeezed = (text) => text.replace(/\s+/g, "");
    const compiled = squeezed(sources.map((file) => readFileSync(file, "utf8")).join(""));
    const blocks = [
      ...readFileSync(join(root, "docs/csharp.md"), "utf8").matchAll(/^```csharp\n(.*?)^```/gms),
    ];
    assert.ok(blocks.length > 0);
    for (const [, code] of blocks) {
      if (/^using (UnityEngine|Godot);/m.test(code)) {
        writeFileSync(join(folder, "Engine.cs"), code);
        await mcs("--parse", join(folder, "Engine.cs"));
      } else {
        assert.ok(compiled.includes(squeezed(code)), code);
      }
    }
  });
});
