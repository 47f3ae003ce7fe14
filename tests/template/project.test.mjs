// Follows docs/first-game.md from the packed generator, with no network.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { launchBrowser, patience } from "../browser/browser.mjs";
import { imageSettings } from "../containers/dockerfile.mjs";
import { freePorts, start, untilHealthy } from "../containers/processes.mjs";
import { eventually } from "../support/server.mjs";
import { inCheckout, Project } from "./project.mjs";
import { marker, movesDown, openWindow, predictsWith, seeMovement, shows } from "./windows.mjs";

/** The tutorial's `diff` blocks, each as the arguments of `Project.edit`. */
function tutorialEdits() {
  const page = readFileSync(inCheckout("docs/first-game.md"), "utf8");
  return [...page.matchAll(/^```diff\n\/\/ (\S+)\n(.*?)^```/gms)].map(([, path, diff]) => [
    path,
    diff.replace(/^\+.*\n/gm, "").replace(/^./gm, ""),
    diff.replace(/^-.*\n/gm, "").replace(/^./gm, ""),
  ]);
}

describe("a new project", () => {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), "tickwire-project-")));
  let project;
  let browser;
  before(async () => {
    [project, browser] = await Promise.all([Project.create(parent, "My Game"), launchBrowser()]);
    await project.installOffline();
  });
  after(async () => {
    await browser?.close();
    rmSync(parent, { recursive: true });
  });

  it("has the files that npm would leave out of a package", () => {
    for (const name of [".gitignore", ".dockerignore"])
      assert.match(readFileSync(join(project.folder, name), "utf8"), /^node_modules$/m);
  });

  it("plays on under dev through edits, a syntax error, a reload and a restart", async (t) => {
    const [port] = await freePorts(1);
    const dev = await project.serve("dev", "--port", port);
    t.after(dev.stop);
    const first = await openWindow(t, browser, dev.url);
    const second = await openWindow(t, browser, dev.url);
    await seeMovement(first, second);
    assert.deepEqual([...first.problems, ...second.problems], []);
    const newSockets = [];
    second.page.on("websocket", (socket) => newSockets.push(socket.url()));

    project.edit("src/rules.ts", "tick() {", `tick() {${marker(5)}`);
    await Promise.all([shows(second, "Coral 5"), predictsWith(second, 5)]);

    project.edit("src/rules.ts", marker(5), "(((");
    await eventually(() => /rules\.ts:\d+/.test(dev.printed()), patience);
    await second.page.locator("vite-error-overlay").waitFor({ state: "attached" });
    await seeMovement(first, second);

    project.edit("src/rules.ts", "(((", marker(6));
    await Promise.all([shows(second, "Coral 6"), predictsWith(second, 6)]);
    assert.deepEqual(newSockets, []);

    const reloaded = first.page.waitForEvent("load");
    project.edit("src/rules.ts", marker(6), "");
    for (const edit of tutorialEdits()) project.edit(...edit);
    await reloaded;
    await shows(first, "You 6");
    await seeMovement(first, second);

    await dev.stop();
    assert.doesNotMatch(dev.printed(), /proxy/);
    t.after((await project.serve("dev", "--port", port)).stop);
    await shows(first, "You 0");
  });

  it("passes its type check and its tests, with the tutorial's", async () => {
    assert.match(await project.npm("test"), /pass 4/);
  });

  it("builds and starts, is played by touch, and goes on under its Dockerfile's command", async (t) => {
    const [[port], data] = [await freePorts(1), join(parent, "data")];
    const server = await project.serve("start", "--port", port, "--data", data);
    t.after(server.stop);
    await eventually(async () => (await fetch(`${server.url}readyz`)).ok);
    const phone = await openWindow(t, browser, server.url, { hasTouch: true, isMobile: true });
    const touch = await phone.page.context().newCDPSession(phone.page);
    await touch.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: 100, y: 100 }] });
    await touch.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: 100, y: 160 }] });
    await movesDown(phone, "You");
    assert.deepEqual(phone.problems, []);

    await server.stop();
    await shows(phone, "Reconnecting");

    const image = imageSettings(join(project.folder, "Dockerfile"));
    const local = { TICKWIRE_HOST: "127.0.0.1", TICKWIRE_PORT: port, TICKWIRE_DATA: data };
    const env = { PATH: process.env.PATH, ...image.environment, ...local };
    const run = (command) => start(["env", "--chdir", project.folder, ...command], env);
    const container = run([...image.entrypoint, ...image.command]);
    t.after(() => container.stop());
    await shows(phone, "You are back");
    await untilHealthy(container, async () => (await run(image.healthCheck).ended) === 0);
    assert.equal(await container.stop(), 0, container.err);
  });
});
