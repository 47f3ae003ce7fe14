// The tarballs of scripts/package, installed with no network.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { it } from "node:test";
import { outputOf } from "../containers/processes.mjs";
import { inCheckout, Project, play } from "./project.mjs";

const folder = inCheckout("build/packages/npm");

async function install(project, isWanted) {
  const tarballs = readdirSync(folder).filter(isWanted);
  const flags = ["--offline", "--no-audit", "--cache", ".npm"];
  const npm = project.run(["npm", "install", ...flags, ...tarballs.map((name) => join(folder, name))]);
  assert.equal(await npm.ended, 0, npm.output);
}

it("installs the client without the server, and then a server that has its own libraries", async (t) => {
  const project = new Project(t);
  const tickwire = join(project.folder, "node_modules/.bin/tickwire");
  await install(project, (name) => !/^(tickwire-server|create-tickwire)/.test(name));
  await project.assertFails([tickwire, "serve"], 1, /tickwire-server, which is not installed/, {});

  await install(project, () => true);
  const home = join(project.folder, "node_modules/tickwire-server");
  const libraries = await outputOf(["ldd", join(home, "bin/tickwire")]);
  for (const [, name, path] of libraries.matchAll(/(\S+) => (.+)/g))
    assert.ok(path.startsWith(home) || /^lib(c|m|stdc\+\+|gcc_s)\.so/.test(name), `${name} is ${path}`);
  const listed = [...readFileSync(join(home, "README.md"), "utf8").matchAll(/^\| ([a-z]\S+)/gm)];
  assert.ok(listed.length > 10);
  for (const [, name] of listed)
    assert.match(readFileSync(join(home, `licenses/${name}.txt`), "utf8"), /copyright/i);

  const server = await project.serve(["npx", "--offline", "tickwire", "serve", "--port", "0"], {});
  assert.equal((await fetch(`${server.url}/tickwire.js`)).status, 200);
  await server.pressCtrlC();

  const started = await project.serve([tickwire, "start", "game.js", "--port", "0"], {});
  assert.equal(await (await play(t, started.url)).add(), 1);
});
