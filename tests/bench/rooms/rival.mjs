// Fetches what Colyseus needs, which nothing else here does.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { fileURLToPath } from "node:url";

const oldestNode = 22;
const beside = (path) => fileURLToPath(new URL(path, import.meta.url));
const toStandardError = ["ignore", 2, 2];

function isNewEnough(node) {
  const { stdout } = spawnSync(node, ["--version"], { encoding: "utf8" });
  return Number.parseInt(stdout?.slice(1), 10) >= oldestNode;
}

function findNode(given) {
  if (given !== undefined) {
    if (isNewEnough(given)) return given;
    throw new Error(`"${given}" is not Node.js ${oldestNode} or newer`);
  }
  const prefix = beside("../../../build/tools/node");
  const fetched = `${prefix}/bin/node`;
  const found = [process.execPath, fetched].find(isNewEnough);
  if (found) return found;

  if (spawnSync("micromamba", ["--version"]).error) {
    throw new Error(
      `Colyseus needs Node.js ${oldestNode} or newer. Name one with --node PATH or TICKWIRE_NODE, ` +
        "put micromamba on the PATH to have it fetched, or pass --no-rivals",
    );
  }
  console.error(`Fetching Node.js ${oldestNode} into ${prefix}`);
  const flags = ["--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"];
  execFileSync("micromamba", ["create", ...flags, `nodejs=${oldestNode}`], { stdio: toStandardError });
  return fetched;
}

function installPackages() {
  const lock = readFileSync(beside("colyseus/package-lock.json"), "utf8");
  const stamp = beside("colyseus/node_modules/.installed");
  if (existsSync(stamp) && readFileSync(stamp, "utf8") === lock) return;
  console.error("Installing Colyseus");
  const flags = ["--ignore-scripts", "--no-audit", "--no-fund", "--loglevel=error"];
  execFileSync("npm", ["ci", ...flags], { cwd: beside("colyseus"), stdio: toStandardError });
  writeFileSync(stamp, lock);
}

/** `node` is the user's choice of a program for its server, if any. Returns the program to use. */
export function prepareColyseus(node) {
  const program = findNode(node);
  installPackages();
  return program;
}

async function load(name, program, script) {
  installPackages();
  return (await import("./colyseus/contender.mjs")).colyseus(name, program, script);
}

const bun = beside(
  `colyseus/node_modules/@oven/bun-linux-${process.arch === "arm64" ? "aarch64" : "x64"}/bin/bun`,
);

/** What loads each contender of `rooms`, by its name in `--only`. */
export const rivals = {
  colyseus: (node) => load("Colyseus", findNode(node), "server.mjs"),
  colyseus_bun: () => load("Colyseus on Bun", bun, "bun_server.mjs"),
};
