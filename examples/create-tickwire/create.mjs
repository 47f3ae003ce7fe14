#!/usr/bin/env node
// Copies template/ into a new folder. The packed template has Tickwire's own packages in vendor/.
import { cpSync, existsSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { basename, join, relative, resolve } from "node:path";
import { createInterface } from "node:readline/promises";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";

const template = fileURLToPath(new URL("template", import.meta.url));
const defaultName = "my-game";
const usage = `Usage: create-tickwire [FOLDER]

Makes a small multiplayer game in FOLDER, which must be new or empty. "." is the current folder.
Without FOLDER it asks, or takes "${defaultName}" where there is no terminal.`;

/** What a folder that its owner thinks of as empty may hold. The template has none of these. */
const harmless = [".git", ".DS_Store", ".idea", ".vscode", "LICENSE"];

async function askForFolder() {
  if (!process.stdin.isTTY || !process.stdout.isTTY) return defaultName;
  const terminal = createInterface(process.stdin, process.stdout);
  const cancel = () => process.exit(130);
  terminal.once("close", cancel);
  const answer = await terminal.question(`Folder for the game (${defaultName}): `);
  terminal.off("close", cancel).close();
  return answer.trim() || defaultName;
}

function requireEmpty(folder) {
  if (!existsSync(folder)) return;
  if (!statSync(folder).isDirectory()) throw new Error(`${folder} is a file. Name a new or empty folder.`);
  const [found] = readdirSync(folder).filter((name) => !harmless.includes(name));
  if (found) throw new Error(`${folder} is not empty: it has ${found}. Name a new or empty folder.`);
}

/** A name that npm accepts: "My Café!" becomes "my-cafe". */
function packageName(folder) {
  const unaccented = basename(folder).normalize("NFKD").replace(/\p{M}/gu, "");
  const words = unaccented.toLowerCase().match(/[a-z0-9]+/g);
  return words?.join("-").slice(0, 214) ?? defaultName;
}

function copyTemplate(folder) {
  cpSync(template, folder, { recursive: true, force: false });
  // npm leaves a .gitignore out of a package.
  renameSync(join(folder, "gitignore"), join(folder, ".gitignore"));
  const file = join(folder, "package.json");
  const manifest = { ...JSON.parse(readFileSync(file, "utf8")), name: packageName(folder) };
  writeFileSync(file, `${JSON.stringify(manifest, null, 2)}\n`);
}

/** For a shell's `cd`. */
function quoted(path) {
  if (path.startsWith("-")) return quoted(`./${path}`);
  if (/^[\w./-]+$/.test(path)) return path;
  return process.platform === "win32" ? `"${path}"` : `'${path.replaceAll("'", "'\\''")}'`;
}

async function main() {
  const options = { help: { type: "boolean", short: "h" } };
  const { values, positionals } = parseArgs({ options, allowPositionals: true });
  if (values.help) return console.log(usage);
  if (positionals.length > 1) throw new Error("name one folder, in quotes if its name has spaces.");

  const folder = resolve(positionals[0] || (await askForFolder()));
  requireEmpty(folder);
  copyTemplate(folder);

  const path = relative(".", folder);
  const commands = [...(path ? [`cd ${quoted(path)}`] : []), "npm install", "npm run dev"];
  console.log(`Made a game in ${folder}. To play it:\n\n  ${commands.join("\n  ")}\n`);
  if (process.platform !== "linux")
    console.log("The server runs on Linux: README.md says how to use Docker or WSL.");
}

main().catch((error) => {
  console.error(`error: ${error.message}`);
  if (String(error.code).startsWith("ERR_PARSE_ARGS")) console.error(`\n${usage}`);
  process.exitCode = 1;
});
