// A project as its author handles it: made from the packed generator, run through npm, and edited.
import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify, stripVTControlCharacters } from "node:util";
import { patience } from "../browser/browser.mjs";
import { eventually } from "../support/server.mjs";

export const inCheckout = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The checkout's copies of the project's other dependencies, which stand in for a registry. */
const standIns = [
  ...["@bufbuild/protobuf", "ws", "@types/node", "tsx", "typescript"].map((name) => `node_modules/${name}`),
  "tests/package/node_modules/vite",
].map(inCheckout);

export class Project {
  /** Makes the project `name` in the folder `parent`, where npm also keeps a cache of its own. */
  static async create(parent, name, packages = inCheckout("build/packages/npm")) {
    const tarball = readdirSync(packages).find((file) => file.startsWith("create-tickwire"));
    copyFileSync(join(packages, tarball), join(parent, tarball));
    const project = new Project(join(parent, name), join(parent, "npm-cache"));
    const options = { cwd: parent, env: project.env };
    await promisify(execFile)("npx", ["--offline", "--yes", `./${tarball}`, name], options);
    return project;
  }

  constructor(folder, cache) {
    this.folder = folder;
    // A test runner that finds this variable reports to its parent, and exits with 0 whatever happens.
    const { NODE_TEST_CONTEXT: _, ...env } = process.env;
    this.env = { ...env, npm_config_cache: cache, npm_config_update_notifier: "false" };
  }

  /** Runs an npm command that must succeed, and gives its standard output. */
  async npm(...args) {
    const running = promisify(execFile)("npm", args, { cwd: this.folder, env: this.env });
    return (await running.catch(({ stdout, message }) => assert.fail(`${message}${stdout}`))).stdout;
  }

  installOffline() {
    return this.npm("install", "--offline", "--no-save", "--ignore-scripts", "--no-audit", ...standIns);
  }

  /** Runs a script that serves the game, until it has printed its address. `stop` presses Ctrl-C. */
  async serve(script, ...flags) {
    const options = { cwd: this.folder, env: this.env, detached: true, stdio: ["ignore", "pipe", "pipe"] };
    const child = spawn("npm", ["run", script, "--", ...flags], options);
    const ended = once(child, "close");
    const interrupt = () => child.exitCode ?? child.signalCode ?? process.kill(-child.pid, "SIGINT");
    process.once("exit", interrupt);
    let printed = "";
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        printed += stripVTControlCharacters(text);
      });
    }
    const [url] = await eventually(() => {
      assert.equal(child.exitCode, null, printed);
      return /http:\/\/[\w.]+:\d+\//.exec(printed);
    }, patience);
    const stop = () => {
      interrupt();
      return ended;
    };
    return { url, stop, printed: () => printed };
  }

  /** Replaces a passage, which the file must have. */
  edit(path, before, after) {
    const file = join(this.folder, path);
    const text = readFileSync(file, "utf8");
    assert.ok(text.includes(before), `${path} lacks: ${before}`);
    writeFileSync(
      file,
      text.replace(before, () => after),
    );
  }
}
