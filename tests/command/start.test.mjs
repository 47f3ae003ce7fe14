import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe, it } from "node:test";
import { host } from "tickwire/host";
import { eventually, program, startServer } from "../support/server.mjs";
import { game, Project, play, tickwire, whenGone } from "./project.mjs";

const start = (...flags) => [...tickwire, "start", "game.js", "--port", "0", "--threads", "1", ...flags];
const childOf = ({ pid }) => Number(readFileSync(`/proc/${pid}/task/${pid}/children`, "utf8"));
const otherGame = { game: "other", schema: { entities: {} }, create: () => ({}) };

describe("tickwire start", () => {
  it("is ready when it prints its address, lets nobody else host, and continues a match after Ctrl-C", async (t) => {
    const project = new Project(t);
    const first = await project.serve(start("--data", "data"));
    assert.match(first.output, /serving your game/);
    const { port } = new URL(first.url);
    const health = project.run([...tickwire, "health", "--ready"], { TICKWIRE_PROGRAM: program, PORT: port });
    assert.equal(await health.ended, 0, health.output);
    await assert.rejects(host(first.url, otherGame), /token/);

    const player = await play(t, first.url);
    assert.equal(await player.add(), 1);
    assert.equal(await first.pressCtrlC(), 0, first.output);

    await project.serve(start("--data", "data", "--port", port));
    await eventually(() => player.client.stats.resumes > 0);
    assert.equal(await player.add(), 2);
  });

  it("has the server stay unready until the game is hosted", async (t) => {
    const server = await startServer(["--require-game", "other"]);
    t.after(() => server.stop());
    const readiness = async () => (await fetch(`${server.httpUrl}/readyz`)).text();
    await eventually(async () => (await readiness()).includes("runs the game 'other'"));
    const hosted = await host(server.wsUrl, otherGame);
    await eventually(async () => JSON.parse(await readiness()).ready);
    await hosted.stop();
  });

  it("takes the server with it when it is killed", async (t) => {
    const run = await new Project(t).serve(start());
    run.child.kill("SIGKILL");
    await whenGone(run.url);
  });

  it("stops when the npm that runs it is killed", async (t) => {
    const project = new Project(t);
    const scripts = { start: `${start().join(" ")} # tickwire` };
    project.write("package.json", JSON.stringify({ type: "module", scripts }));
    const run = await project.serve(["npm", "start"]);
    run.child.kill("SIGKILL");
    await run.ended;
    await whenGone(run.url);
  });

  it("fails when the server dies", async (t) => {
    const run = await new Project(t).serve(start());
    process.kill(childOf(run.child), "SIGKILL");
    assert.equal(await run.ended, 1);
    assert.match(run.output, /the server has ended with SIGKILL/);
  });

  it("fails, and stops the server, after an uncaught exception", async (t) => {
    const project = new Project(t);
    project.write("game.js", `${game} process.on("SIGUSR2", () => { throw new Error("a bug"); });`);
    const run = await project.serve(start());
    run.child.kill("SIGUSR2");
    assert.equal(await run.ended, 1);
    assert.match(run.output, /a bug/);
    await whenGone(run.url);
  });

  it("names what is wrong with its command line or its game", async (t) => {
    const project = new Project(t);
    await project.assertFails([...tickwire, "start"], 2, /name the game's module/);
    await project.assertFails([...tickwire, "start", "none.js"], 2, /no file none\.js/);
    await project.assertFails([...tickwire, "start", "step.js"], 1, /step\.js: .*export default/);
    await project.assertFails(start("--colour"), 2, /--colour/);
  });
});
