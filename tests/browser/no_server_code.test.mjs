// Follows docs/no-server-code.md, with its own files and commands, in an empty folder.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, before, describe, it } from "node:test";
import { blocksIn, editionsOf } from "../release/editions.mjs";
import { eventually, startServer } from "../support/server.mjs";
import { launchBrowser, patience, Tab } from "./browser.mjs";
import { overlap, portrait } from "./pages/phone.mjs";

const read = (path) => readFileSync(new URL(`../../${path}`, import.meta.url), "utf8");

function codeIn(checkout) {
  const tutorial = readFileSync(join(checkout, "docs/no-server-code.md"), "utf8");
  const [cursorsPage, boatsPage] = blocksIn(tutorial, "html");
  const [boatsSchema, defaultSchema] = blocksIn(tutorial, "json");
  const [cursorsCommand, boatsCommand] = blocksIn(tutorial, "sh");
  return { cursorsPage, cursorsCommand, boatsPage, boatsSchema, boatsCommand, defaultSchema };
}
const editions = editionsOf(codeIn);

describe("the tutorial with no server code", () => {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  let browser;
  before(async () => {
    browser = await launchBrowser();
  });
  after(() => {
    rmSync(folder, { recursive: true });
    return browser?.close();
  });

  /** Saves the files, runs the command, and opens its page twice. The first tab is player 1. */
  async function follow(t, files, command, options) {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), text);
    }
    const flags = command.trim().replace(/^npx /, "").split(" ").slice(2);
    const server = await startServer(
      flags.map((word) => (word.startsWith("--") ? word : join(folder, word))),
    );
    t.after(() => server.stop());
    const first = await Tab.open(t, browser, server.httpUrl, options);
    await eventually(
      async () => /"players":\s*1/.test(await (await fetch(`${server.httpUrl}/rooms`)).text()),
      patience,
    );
    return [first, await Tab.open(t, browser, server.httpUrl)];
  }

  it("shows the example's page and the default schema as they are", () => {
    const { cursorsPage, defaultSchema } = editions[0].code;
    assert.equal(cursorsPage, read("examples/cursors/index.html"));
    assert.ok(read("services/free/schema_file.hpp").includes(defaultSchema.trim()));
  });

  it("fits the cursors to a phone, starts them apart, and moves one by a tap", async (t) => {
    const { cursorsPage, cursorsCommand } = editions[0].code;
    const [{ page }] = await follow(t, { "cursors/index.html": cursorsPage }, cursorsCommand, portrait);
    const boxOf = (text) => page.getByText(text).boundingBox();
    const [hint, first, second] = await Promise.all(["Open this", "Guest 1", "Guest 2"].map(boxOf));
    assert.equal(await page.evaluate(() => innerWidth), portrait.viewport.width);
    assert.ok(!overlap(first, second) && !overlap(hint, first) && !overlap(hint, second));

    await page.touchscreen.tap(100, 400);
    await eventually(async () => Math.abs((await boxOf("Guest 1")).y - 400) < 1, patience);
  });

  async function shareCursors(t, { cursorsPage, cursorsCommand }) {
    const tabs = await follow(t, { "cursors/index.html": cursorsPage }, cursorsCommand);
    const cursorIn = ({ page }, player) => page.getByText(`Guest ${player}`);
    await Promise.all(tabs.map((tab) => cursorIn(tab, 2).waitFor()));

    const places = [
      { x: 250, y: 120 },
      { x: 90, y: 200 },
    ];
    for (const [index, { x, y }] of places.entries()) {
      await tabs[index].page.mouse.move(x, y, { steps: 5 });
      for (const tab of tabs) {
        await eventually(async () => {
          const box = await cursorIn(tab, index + 1).boundingBox();
          return Math.hypot(box.x - x, box.y - y) < 0.1;
        }, patience);
      }
    }

    await tabs[0].page.goto("about:blank");
    await cursorIn(tabs[1], 1).waitFor({ state: "detached" });
    assert.deepEqual([...tabs[0].problems, ...tabs[1].problems], []);
  }

  async function sailBoat(t, { boatsPage, boatsSchema, boatsCommand }) {
    const files = { "boats/index.html": boatsPage, "boats.json": boatsSchema };
    const [sailor, watcher] = await follow(t, files, boatsCommand);
    await sailor.label(/Boat 2/);
    const start = (await watcher.record((frames) => frames.at(-1).labels["Boat 1"])).at(-1).labels["Boat 1"];

    await sailor.page.keyboard.down("ArrowLeft");
    await watcher.record((frames) => Math.abs(frames.at(-1).labels["Boat 1"].x - (start.x - 50)) < 0.01);
    await sailor.page.keyboard.press("Space");
    await watcher.page.getByText("Boat 1 hoots").waitFor();
    assert.deepEqual([...sailor.problems, ...watcher.problems], []);
  }

  for (const { name, code } of editions) {
    it(`shares cursors, and removes that of a page which is left: ${name}`, (t) => shareCursors(t, code));
    it(`sails a boat to the bound of its own schema file, and sounds its horn: ${name}`, (t) =>
      sailBoat(t, code));
  }
});
