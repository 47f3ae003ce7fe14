// Usage: node scripts/lib/pack-npm.mjs FOLDER, from the root of a checkout that is built
// Leaves Tickwire's npm tarballs in FOLDER, and those of their dependencies, so that together they install offline.

import { execFileSync } from "node:child_process";
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { stageServer } from "./pack-server.mjs";

const folder = resolve(process.argv[2]);
const { version, dependencies } = JSON.parse(readFileSync("clients/web/package.json", "utf8"));

function pack(...sources) {
  const flags = ["--loglevel=error", "--ignore-scripts", "--pack-destination", folder];
  execFileSync("npm", ["pack", ...flags, ...sources], {
    cwd: folder,
    stdio: ["ignore", "ignore", "inherit"],
  });
}

/** A new project gets its own copies of our packages, so that npm never looks for them in a registry. */
function stageGenerator(stage) {
  cpSync("examples/create-tickwire", stage, { recursive: true });
  cpSync("LICENSE", join(stage, "LICENSE"));
  for (const name of ["tickwire", "tickwire-server"])
    cpSync(join(folder, `${name}-${version}.tgz`), join(stage, `template/vendor/${name}.tgz`));
}

mkdirSync(folder, { recursive: true });
for (const name of readdirSync(folder)) if (name.endsWith(".tgz")) rmSync(join(folder, name));
cpSync("build/share/tickwire/tickwire.tgz", join(folder, `tickwire-${version}.tgz`));

const server = mkdtempSync(join(tmpdir(), "tickwire-server-"));
const generator = mkdtempSync(join(tmpdir(), "create-tickwire-"));
try {
  stageServer(server, version);
  pack(server, ...Object.keys(dependencies).map((name) => resolve("node_modules", name)));
  stageGenerator(generator);
  pack(generator);
} finally {
  for (const stage of [server, generator]) rmSync(stage, { recursive: true });
}
