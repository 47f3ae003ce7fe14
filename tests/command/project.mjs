// A small game in a folder of its own, and the command `tickwire` run there.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { connect } from "tickwire";
import { temporaryFolder } from "../support/folder.mjs";
import { eventually, program } from "../support/server.mjs";

export const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));
export const tickwire = [process.execPath, inCheckout("clients/web/dist/command/main.js")];

/** The room's `count` is a variable of the rules, to which each request `add` adds `step`. */
export const game = `
import { step } from "./step.js";

export default {
  game: "counter",
  schema: { entities: { dot: { position: "vec2" } }, room: { step: "integer" }, requests: { add: { args: {}, reply: { count: "integer" } } } },
  create(world) {
    let count = 0;
    return {
      join(player) { player.avatar = world.spawn("dot").id; },
      tick() { world.room.step = step; },
      handleRequest(_, request) { request.reply({ count: (count += step) }); },
      save: () => count,
      restore(saved) { count = saved; },
    };
  },
};`;

export class Project {
  #runs = [];

  constructor(t) {
    // Before the folder is removed.
    t.after(() => Promise.all(this.#runs.map((run) => run.pressCtrlC())));
    this.folder = temporaryFolder(t);
    this.write("package.json", '{ "type": "module" }');
    this.write("index.html", "<h1>Counter</h1>");
    this.write("game.js", game);
    this.write("step.js", "export const step = 1;");
  }

  write(name, text) {
    writeFileSync(join(this.folder, name), text);
  }

  withVite() {
    mkdirSync(join(this.folder, "node_modules"));
    symlinkSync(inCheckout("tests/package/node_modules/vite"), join(this.folder, "node_modules/vite"));
    return this;
  }

  /** Starts a command line as a terminal would. `ended` resolves once no process holds its output open. */
  run([file, ...args], env = { TICKWIRE_PROGRAM: program }) {
    const child = spawn(file, args, { cwd: this.folder, env: { ...process.env, ...env }, detached: true });
    const ended = once(child, "close").then(([status]) => status);
    const run = {
      child,
      ended,
      output: "",
      pressCtrlC() {
        if ((child.exitCode ?? child.signalCode) === null) process.kill(-child.pid, "SIGINT");
        return ended;
      },
      prints: (pattern) =>
        eventually(() => pattern.exec(run.output) ?? assert.equal(child.exitCode, null, run.output)),
    };
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        run.output += text;
      });
    }
    this.#runs.push(run);
    return run;
  }

  /** Like `run`, and waits for the page's `url`. */
  async serve(command, env) {
    const run = this.run(command, env);
    const [, url] = await run.prints(/Open (http:[^\s"]+)\//);
    return Object.assign(run, { url });
  }

  /** The command must fail with this status and message. */
  async assertFails(command, status, pattern, env) {
    const run = this.run(command, env);
    assert.equal(await run.ended, status, run.output);
    assert.match(run.output, pattern);
  }
}

/** A player until the test ends. */
export async function play(t, url) {
  const client = await connect(url, { game: "counter" });
  t.after(() => client.leave());
  return {
    client,
    add: async () => (await client.request("add", {})).count,
    sees: (step) => eventually(() => client.sample().room.step === step),
  };
}

/** Resolves once nothing listens there. */
export function whenGone(url) {
  return eventually(() =>
    fetch(`${url}/healthz`).then(
      () => false,
      () => true,
    ),
  );
}
