import assert from "node:assert/strict";
import { networkInterfaces } from "node:os";
import { describe, it } from "node:test";
import { freePorts } from "../containers/processes.mjs";
import { eventually, startServer } from "../support/server.mjs";
import { game, Project, play, tickwire, whenGone } from "./project.mjs";

const dev = (...flags) => [...tickwire, "dev", "game.js", "--port", "0", ...flags];

describe("tickwire dev", () => {
  it("swaps rules in under a player, keeps the old ones through faults, and leaves nothing", async (t) => {
    const project = new Project(t).withVite();
    const run = await project.serve(dev("--threads", "1"));
    const [, consoleUrl] = await run.prints(/The console is at (\S+#key=\w+)/);
    assert.deepEqual(run.output.match(/http:\S+/g), [`${run.url}/`, consoleUrl]);
    assert.ok(consoleUrl.startsWith(`${run.url}/console`));
    assert.match(await (await fetch(run.url)).text(), /Counter/);
    assert.equal((await fetch(consoleUrl)).status, 200);

    const player = await play(t, run.url);
    const { avatar } = player.client;
    assert.equal(await player.add(), 1);
    project.write("step.js", "export const step = 10;");
    await player.sees(10);
    assert.equal(await player.add(), 11);

    project.write("step.js", "export const step = ;");
    await run.prints(/the old rules go on:\n.*step\.js/s);
    assert.equal(await player.add(), 21);

    project.write("step.js", "export const step = 100;");
    await player.sees(100);
    assert.equal(await player.add(), 121);

    project.write("game.js", game.replace("count = saved;", 'throw new Error("a bad restore");'));
    await run.prints(/the old rules go on:\n.*a bad restore/);
    // A request fails if the rules that got it have just gone.
    assert.equal(await eventually(() => player.add().catch(() => {})), 221);

    project.write("game.js", game.replace('position: "vec2"', 'position: "vec2", size: "integer"'));
    await eventually(() => player.client.sample().find(avatar)?.size === 0);
    assert.equal(await player.add(), 321);

    const { resumes, restarts } = player.client.stats;
    assert.deepEqual([player.client.avatar, resumes, restarts], [avatar, 0, 0]);
    assert.equal(await run.pressCtrlC(), 0, run.output);
    assert.throws(() => process.kill(-run.child.pid, 0), { code: "ESRCH" });
    await whenGone(run.url);
  });

  it("keeps what a slip in restore has lost, and names a misspelt rule and an endless loop", async (t) => {
    const project = new Project(t).withVite();
    const sound = game
      .replace("save: () => count", "save: () => ({ count })")
      .replace("count = saved;", "count = saved.count;")
      .replace("count += step", "count = count.valueOf() + step");
    project.write("game.js", sound);
    const run = await project.serve(dev("--threads", "1"));
    const player = await play(t, run.url);
    assert.equal(await player.add(), 1);

    project.write("game.js", sound.replace("saved.count;", "saved.cuont;"));
    await run.prints(/restore was given "count", but save now returns it as undefined/);
    await run.prints(/Swapped the rules/);
    assert.equal(await eventually(() => player.add().catch(() => {})), 2);
    await run.prints(/the old rules go on:\n.*valueOf/);

    project.write("game.js", sound.replace("tick() {", "handleEvnet() {}, tick() { for (;;);"));
    await run.prints(/"handleEvnet" is not a rule/);
    await run.prints(/The rules are stuck.*\n.*endless loop/);
  });

  it("serves the page only once its game can be joined, on each loopback address", async (t) => {
    const project = new Project(t).withVite();
    project.write("game.js", `await new Promise((resolve) => setTimeout(resolve, 500)); ${game}`);
    const [port] = await freePorts(1);
    project.run([...tickwire, "dev", "game.js", "--port", port, "--threads", "1"]);
    await eventually(() => fetch(`http://127.0.0.1:${port}`).catch(() => {}));
    const hasIpv6 = networkInterfaces().lo.some(({ address }) => address === "::1");
    const player = await play(t, `http://${hasIpv6 ? "[::1]" : "127.0.0.1"}:${port}`);
    assert.equal(await player.add(), 1);
  });

  it("waits for rules that are broken at first, and says when rooms close for want of save", async (t) => {
    const project = new Project(t).withVite();
    project.write("game.js", "export default {");
    const run = await project.serve(dev("--threads", "1"));
    assert.match(run.output, /nobody can play until they are mended/);

    project.write("game.js", game.replace(/^ *(save|restore).*$/gm, ""));
    await run.prints(/Swapped the rules/);
    await (await play(t, run.url)).sees(1);
    project.write("step.js", "export const step = 2;");
    await run.prints(/had no save\(\), so these rooms have closed.*counter/);
  });

  it("says on macOS and Windows how to run the server, and then uses that server", async (t) => {
    const project = new Project(t).withVite();
    const on = (platform) => {
      project.write("platform.cjs", `Object.defineProperty(process, "platform", { value: "${platform}" });`);
      return { NODE_OPTIONS: "--require ./platform.cjs" };
    };
    await project.assertFails([...tickwire, "serve"], 1, /this is Windows.*WSL 2.*docker run/s, on("win32"));
    const refused = project.run(dev(), on("darwin"));
    assert.equal(await refused.ended, 1);
    const advice = /this is macOS.*docker run .* serve (.*?)\n.* dev GAME (.*?)\n/s.exec(refused.output);

    const [adminPort] = await freePorts(1);
    const local = ["--host", "127.0.0.1", "--port", "0", "--admin-port", adminPort];
    const server = await startServer([...advice[1].split(" "), ...local]);
    t.after(() => server.stop());
    const run = await project.serve(dev(...advice[2].split(" "), "--server", server.httpUrl), {});
    assert.equal(await (await play(t, run.url)).add(), 1);
    assert.equal(await run.pressCtrlC(), 0, run.output);
    assert.equal((await fetch(`${server.httpUrl}/healthz`)).status, 200);
  });

  it("names what is missing or wrong", async (t) => {
    const project = new Project(t);
    await project.assertFails(dev(), 1, /needs Vite 6/);
    await project.assertFails(dev("--port", "many"), 2, /--port must be/);
    await project.assertFails(dev("--server", "nowhere"), 1, /--server must name a server that is running/);
  });
});
