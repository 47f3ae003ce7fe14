// Follows the TypeScript part of docs/any-language.md, with its own files and commands, outside the checkout.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { outputOf, start, untilHealthy } from "../containers/processes.mjs";
import { installFreshApp, root } from "../package/fresh_app.mjs";
import { editionsOf } from "../release/editions.mjs";
import { eventually, startServer } from "../support/server.mjs";
import { launchBrowser, patience, Tab } from "./browser.mjs";

function codeIn(checkout) {
  const page = readFileSync(join(checkout, "docs/any-language.md"), "utf8");
  const [, tutorial] = /^## A game in TypeScript$(.*?)^## /ms.exec(page);
  const blocks = [...tutorial.matchAll(/^```(\w+)\n(.*?)^```/gms)];
  const commands = blocks
    .filter(([, language]) => language === "sh")
    .flatMap(([, , code]) => code.trim().split("\n"));
  const files = blocks.filter(([, language]) => language !== "sh").map(([, , code]) => code);
  return { commands, files };
}

async function follow(t, { commands, files }) {
  const folder = await installFreshApp();
  for (const code of files) writeFileSync(join(folder, /\w+\.\w+/.exec(code)[0]), code);

  // The workspace's tools stand in for those that a reader installs.
  const env = {
    ...process.env,
    FOLDER: folder,
    PATH: `${join(root, "node_modules/.bin")}:${process.env.PATH}`,
  };
  const inFolder = (command) => ["sh", "-c", `cd "$FOLDER" && exec ${command.replace(/^npx /, "")}`];
  const [bundle, serve, runHost] = commands.slice(2);
  const nodeTypes = join(root, "node_modules/@types");
  const typecheck = `tsc --noEmit --strict --skipLibCheck --module nodenext --target es2022 --typeRoots ${nodeTypes} --types node host.ts page.ts`;
  await Promise.all([typecheck, bundle].map((command) => outputOf(inFolder(command), env)));

  assert.match(serve, /^(npx )?tickwire serve --web public$/);
  const server = await startServer(["--web", join(folder, "public")]);
  t.after(() => server.stop());
  const hostFile = join(folder, "host.ts");
  writeFileSync(hostFile, readFileSync(hostFile, "utf8").replace("ws://127.0.0.1:8080", server.wsUrl));
  const host = start(inFolder(runHost), env);
  t.after(() => host.stop());
  await untilHealthy(host, () => host.out.includes("Hosting tag"));

  const browser = await launchBrowser();
  const open = () => Tab.open(t, browser, server.httpUrl, { viewport: { width: 820, height: 620 } });
  const [runner, hunter] = await Promise.all([open(), open()]);
  t.after(() => browser.close());
  const look = async (tab, label) =>
    (await tab.record((frames) => frames.at(-1).labels[label])).at(-1).labels[label];

  const home = await look(runner, "You: 0");
  await Promise.all([look(runner, "Rival: 0"), look(hunter, "Rival: 0")]);
  // A label stands above the left edge of its square. A starved tab may lose a click.
  await eventually(async () => {
    await hunter.page.locator("canvas").click({ position: { x: home.x + 15, y: home.y + 20 } });
    return !(await runner.record(() => true)).at(-1).labels["Rival: 0"];
  }, patience);
  await hunter.label(/^You: [1-9]/);

  await runner.page.keyboard.down("ArrowDown");
  await hunter.record((frames) => frames.at(-1).labels["Rival: 0"].y > home.y);
  assert.deepEqual([...runner.problems, ...hunter.problems], []);
}

for (const { name, code } of editionsOf(codeIn)) {
  test(`the tutorial's game compiles, scores a click on a runner, and moves it: ${name}`, (t) =>
    follow(t, code));
}
