// How long a newcomer waits: from the packed generator to a second window that shows movement, with an empty npm cache
// and the real registry. And then from saving the rules to a window that shows their effect.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as pause } from "node:timers/promises";
import { launchBrowser } from "../../browser/browser.mjs";
import { freePorts } from "../../containers/processes.mjs";
import { inCheckout, Project } from "../../template/project.mjs";
import { marker, openWindow, predictsWith, seeMovement, shows } from "../../template/windows.mjs";
import { median, rounded, runBenchmark, wholeNumber } from "../command.mjs";

/** Between two edits, as an author takes. `dev` gets a thread ready for the next rules meanwhile. */
const typingMs = 2000;

/** For each edit, the milliseconds until both the server and the page's prediction are seen to run it. */
async function timeSwaps(project, tab, count) {
  const timesMs = [];
  let previous = "";
  for (let swap = 0; swap < count; swap++) {
    await pause(typingMs);
    const mark = -100 - swap;
    const startMs = performance.now();
    project.edit("src/rules.ts", `tick() {${previous}`, `tick() {${marker(mark)}`);
    await Promise.all([shows(tab, `You ${mark}`), predictsWith(tab, mark)]);
    timesMs.push(Math.round(performance.now() - startMs));
    previous = marker(mark);
  }
  return timesMs;
}

async function measure(swaps, scope) {
  const rows = [];
  async function timed(step, action) {
    const startMs = performance.now();
    const result = await action();
    rows.push({ step, seconds: rounded((performance.now() - startMs) / 1000) });
    return result;
  }

  const parent = mkdtempSync(join(tmpdir(), "tickwire-minute-"));
  scope.after(() => rmSync(parent, { recursive: true }));
  const packages = join(parent, "packages");
  execFileSync(process.execPath, ["scripts/lib/pack-npm.mjs", packages], { cwd: inCheckout(".") });
  const [port] = await freePorts(1);
  const project = await timed("create", () => Project.create(parent, "my-game", packages));
  await timed("npm install", () => project.npm("install"));
  const dev = await timed("npm run dev", () => project.serve("dev", "--port", port));
  scope.after(dev.stop);
  const tab = await timed("two windows, and movement", async () => {
    const browser = await launchBrowser();
    scope.after(() => browser.close());
    const first = await openWindow(scope, browser, dev.url);
    const second = await openWindow(scope, browser, dev.url);
    await seeMovement(first, second);
    return second;
  });

  const swapsMs = await timeSwaps(project, tab, swaps);
  const total = rounded(rows.reduce((sum, { seconds }) => sum + seconds, 0));
  return {
    rows,
    total_seconds: total,
    swap_ms: median(swapsMs),
    worst_swap_ms: Math.max(...swapsMs),
    load_average: rounded(loadavg()[0]),
  };
}

await runBenchmark({ swaps: { type: "string", default: "10" } }, async (flags) => {
  const cleanUps = [];
  try {
    return await measure(wholeNumber(flags, "swaps", 1), { after: (cleanUp) => cleanUps.unshift(cleanUp) });
  } finally {
    for (const cleanUp of cleanUps) await cleanUp();
  }
});
