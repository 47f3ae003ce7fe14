// What a user does with Tickwire outside its checkout.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { launchBrowser, patience, Tab } from "../browser/browser.mjs";
import { repository } from "../containers/dockerfile.mjs";
import { assertPlayable, outputOf } from "../containers/processes.mjs";
import { eventually, startCommand } from "../support/server.mjs";

/** Put before `find_package`, these make it build Tickwire from the git repository at TICKWIRE_URL. */
export const fetchingLines = `include(FetchContent)
FetchContent_Declare(tickwire GIT_REPOSITORY \${TICKWIRE_URL} GIT_TAG HEAD OVERRIDE_FIND_PACKAGE)
`;

/** A folder that goes when the process ends. The space in its name finds paths that lack quotes. */
export function makeWorkspace() {
  const folder = mkdtempSync(join(tmpdir(), "tickwire user-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}

export function copyProject(path, folder, root = repository) {
  cpSync(join(root, path), folder, { recursive: true });
  return folder;
}

export function headersIn(prefix) {
  const folder = join(prefix, "include/tickwire");
  return readdirSync(folder).map((name) => join(folder, name));
}

/** The flags with which CMake finds none of these packages. */
export const without = (...packages) => packages.map((name) => `-DCMAKE_DISABLE_FIND_PACKAGE_${name}=ON`);

/** Builds with the default compiler, and returns the build tree, which is beside the project. */
export async function buildProject(folder, flags = []) {
  const tree = `${folder}-build`;
  await outputOf(["cmake", "-S", folder, "-B", tree, ...flags]);
  await outputOf(["cmake", "--build", tree]);
  return tree;
}

export async function serve(test, executable, flags = []) {
  const server = await startCommand("serve", flags, { executable });
  test.after(() => server.stop());
  return server;
}

export async function assertServes(server, paths) {
  for (const path of paths) assert.equal((await fetch(server.httpUrl + path)).status, 200, path);
}

export async function assertServesArena(test, executable) {
  const server = await serve(test, executable);
  await assertServes(server, ["/", "/lab", "/tickwire.js", "/arena.js", "/arena.css", "/arena.wasm"]);
  await assertPlayable(new URL(server.httpUrl).port, (args) => [executable, ...args]);
}

export async function openStarter(test, executable) {
  const [server, browser] = await Promise.all([serve(test, executable), launchBrowser()]);
  const tab = await Tab.open(test, browser, server.httpUrl);
  test.after(() => browser.close());
  await assertServes(server, ["/tickwire.js"]);
  return tab;
}

/** What the starter's page draws next. A runner's label is its score. */
async function lookAt(tab) {
  const scoreIn = ({ labels }) => Object.keys(labels).find((text) => /^\d+$/.test(text));
  const frame = (await tab.record((frames) => scoreIn(frames.at(-1)))).at(-1);
  return { score: Number(scoreIn(frame)), runner: frame.labels[scoreIn(frame)], coin: frame.labels.$ };
}

export async function runIntoCorner(tab) {
  await lookAt(tab);
  for (const key of ["KeyW", "KeyA"]) await tab.page.keyboard.down(key);
  await eventually(async () => {
    const { runner } = await lookAt(tab);
    return runner.x === 30 && runner.y === 36;
  }, patience);
  for (const key of ["KeyW", "KeyA"]) await tab.page.keyboard.up(key);
}

/** A runner covers a pixel in about 4 ms, so each press takes it three quarters of the way along one axis. */
async function runToCoin(tab) {
  const before = await lookAt(tab);
  await eventually(async () => {
    const { score, runner, coin } = await lookAt(tab);
    if (score > before.score) return true;
    const [dx, dy] = [coin.x - runner.x, coin.y - runner.y];
    const [gap, keys] = Math.abs(dx) > Math.abs(dy) ? [dx, ["KeyA", "KeyD"]] : [dy, ["KeyW", "KeyS"]];
    await tab.page.keyboard.press(keys[Number(gap > 0)], { delay: 3 * Math.abs(gap) });
  }, patience);
}

/** Plays the starter in Chromium until it scores. */
export async function assertStarterPlays(test, executable) {
  const tab = await openStarter(test, executable);
  await runIntoCorner(tab);
  await runToCoin(tab);
  assert.equal(await tab.label(/^Corrections/), "Corrections: 0");
  assert.deepEqual(tab.problems, []);
}
