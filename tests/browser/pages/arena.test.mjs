// The arena's page on a phone, and what it keeps for a player.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { connect } from "tickwire";
import { startRelay } from "../../support/relay.mjs";
import { eventually, startServer } from "../../support/server.mjs";
import { launchBrowser, patience, Tab } from "../browser.mjs";
import { inMenu, ownName, runIntoCorner } from "../fighter.mjs";
import { centreOf, landscape, overlap, portrait } from "./phone.mjs";

let server;
let browser;
const open = (t, room, options, { httpUrl } = server) =>
  Tab.open(t, browser, `${httpUrl}/?bots=0&room=${room}`, options);

function rename(tab, name) {
  return inMenu(tab, async (page) => {
    await page.getByLabel("Your name").fill(name);
    await page.keyboard.press("Enter");
  });
}

describe("the arena's page", () => {
  before(async () => {
    [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  it("fires when Fire is tapped", async (t) => {
    const tab = await open(t, "tap", portrait);
    await ownName(tab);
    const watcher = await connect(server.wsUrl, { game: "arena", room: "tap", spectator: true });
    t.after(() => watcher.leave());
    const { x, y } = await centreOf(tab.page.getByText("Fire", { exact: true }));
    await tab.page.touchscreen.tap(x, y);
    await eventually(() => watcher.sample().events.some(({ kind }) => kind === "shot"), patience);
    assert.deepEqual(tab.problems, []);
  });

  it("has nothing over the field, upright or sideways, with the menu shut or open", async (t) => {
    const tab = await open(t, "clear", portrait);
    const { page } = tab;
    await ownName(tab);
    for (const { viewport } of [portrait, landscape]) {
      await page.setViewportSize(viewport);
      for (const menu of [[], ["#panels"]]) {
        const field = await page.locator("canvas").boundingBox();
        assert.ok(Math.min(field.width, field.height) > (menu.length > 0 ? 150 : 280), JSON.stringify(field));
        for (const selector of ["#timer", "#feed", "#menu", "#move .stick", "#aim .stick", ...menu]) {
          const box = await page.locator(selector).boundingBox();
          assert.ok(!overlap(box, field), `${selector} covers the field at ${viewport.width} px`);
          assert.ok(box.x + box.width <= viewport.width && box.y + box.height <= viewport.height, selector);
        }
        await page.getByRole("button", { name: "Menu" }).tap();
      }
    }
  });

  it("prints apart the names of fighters on one spot", async (t) => {
    const tabs = [await open(t, "huddle"), await open(t, "huddle")];
    await Promise.all(tabs.map((tab) => runIntoCorner(tab, ["KeyS", "KeyD"])));
    await tabs[0].record((frames) => {
      const [own, other] = Object.values(frames.at(-1).labels);
      return other && Math.abs(own.x - other.x) < 30 && own.y - other.y >= 14;
    });
  });

  it("gives each window of a browser its own name, and replaces an invisible one", async (t) => {
    const context = await browser.newContext({ viewport: { width: 400, height: 320 } });
    t.after(() => context.close());
    const openWindow = () => Tab.open(t, context, `${server.httpUrl}/?bots=0&room=twins`);
    const first = await openWindow();
    await ownName(first);
    await rename(first, "Ann");
    await first.label(/^Ann \(you\)$/);
    const second = await openWindow();
    assert.equal(await ownName(second), "Player 2");

    await rename(second, "Ann");
    await second.label(/^Ann 2 \(you\)$/);
    await rename(second, "\u200b\u3164");
    await second.label(/^Player 2 \(you\)$/);
    assert.equal(await second.page.getByLabel("Your name").inputValue(), "");
  });

  it("moves a focused slider by the arrow keys, and keeps the switches over a reload", async (t) => {
    const tab = await open(t, "switches");
    const { page } = tab;
    await ownName(tab);
    await inMenu(tab, async () => {
      await page.getByLabel("Lag compensation").uncheck();
      await page.getByLabel("Prediction").uncheck();
      for (const key of ["ArrowRight", "ArrowUp"]) await page.getByLabel("Added latency").press(key);
    });
    await page.reload();
    await ownName(tab);
    const checked = await page.$$eval("#netcode :checked", (inputs) => inputs.map(({ id }) => id));
    assert.deepEqual(checked, ["reconciliation"]);
    assert.equal(await page.locator("#added").textContent(), "20 ± 4 ms");
  });

  it("stays in its room by the header's link, and comes back to it from another page", async (t) => {
    const { page } = await open(t, "den");
    await page.getByText("Room den").waitFor();
    for (const name of ["Arena", "Playback", "Arena"]) {
      await Promise.all([page.waitForEvent("load"), page.getByRole("link", { name }).click()]);
      assert.equal(new URL(page.url()).search, name === "Arena" ? "?room=den" : "");
    }
  });

  it("waits for the server after Join again, and offers another room in place of one that refuses", async (t) => {
    const relay = await startRelay(t, server);
    const { page } = await open(t, "no such name!", {}, relay);
    const retry = page.getByRole("button", { name: "Join again" });
    await retry.waitFor();
    relay.cut();
    await retry.click();
    await page.getByText("as soon as it is back").waitFor();

    await Promise.all([page.waitForEvent("load"), relay.mend()]);
    await page.getByRole("link", { name: "Join another room" }).click();
    await page.getByText(/^Connected$/).waitFor();
  });
});
