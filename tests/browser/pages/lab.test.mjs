import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { eventually, startServer } from "../../support/server.mjs";
import { launchBrowser, patience, Tab } from "../browser.mjs";
import { centreOf, drag, landscape, portrait } from "./phone.mjs";

const lanes = ["The server", "Raw snapshots", "lerp", "queue", "reckon", "interpolate", "spline", "auto"];

/** Runs in the page: where each card's marker stands in each of the next frames. Only markers are rotated. */
function recordMarkers(count) {
  const { prototype } = CanvasRenderingContext2D;
  const { rotate } = prototype;
  const paths = {};
  return new Promise((resolve) => {
    prototype.rotate = function (angle) {
      const name = this.canvas.parentElement.ariaLabel;
      const { e: x, f: y } = this.getTransform();
      paths[name] ??= [];
      paths[name].push({ x, y });
      rotate.call(this, angle);
      if (name !== "auto" || paths.auto.length < count) return;
      prototype.rotate = rotate;
      resolve(paths);
    };
  });
}

function shareStanding(path) {
  const standing = path.slice(1).filter(({ x, y }, index) => x === path[index].x && y === path[index].y);
  return standing.length / (path.length - 1);
}

let server;
let browser;

async function openLab(test, options = { viewport: { width: 800, height: 600 } }) {
  const tab = await Tab.open(test, browser, `${server.httpUrl}/lab`, options);
  const { page } = tab;
  const card = (name) => page.getByRole("region", { name, exact: true });
  await card("auto").getByText("behind").waitFor();
  return {
    tab,
    page,
    card,
    choose: (name) => page.getByRole("button", { name }).click(),
    lagOf: async (name) => Number.parseInt(await card(name).locator(".lag").innerText(), 10),
    markers: (count) => page.evaluate(recordMarkers, count),
  };
}

describe("smoothing in a browser", () => {
  before(async () => {
    [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  it("the lab shows that six snapshots a second need smoothing, and a delay", async (t) => {
    const { tab, page, choose, markers } = await openLab(t);
    assert.deepEqual(await page.locator(".card h2").allInnerTexts(), lanes);

    await choose("Classic 6 a second");
    await eventually(async () => {
      const paths = await markers(40);
      const smoothed = Math.max(shareStanding(paths.auto), shareStanding(paths.interpolate));
      return shareStanding(paths["Raw snapshots"]) > 0.3 && smoothed < 0.05;
    }, patience);

    await page.getByLabel("Fixed delay").press("Home");
    assert.equal(await page.locator("#presets [aria-pressed=true]").count(), 0);
    await eventually(async () => shareStanding((await markers(40)).interpolate) > 0.3, patience);
    assert.deepEqual(tab.problems, []);
  });

  it("the lab's lag follows the latency, and it survives every slider's extremes", async (t) => {
    const { tab, page, card, choose, lagOf, markers } = await openLab(t);
    await choose("Satellite");
    await eventually(async () => (await lagOf("auto")) >= 300, patience);
    assert.equal(await lagOf("The server"), 0);
    for (const name of lanes)
      assert.match(await card(name).locator("dl").textContent(), /^behind\d+ msglitches\d+%error\d+ cm$/);
    const [verdict, best] = await page.evaluate(() => [
      document.querySelector("#verdict").textContent,
      document.querySelector(".best").ariaLabel,
    ]);
    assert.equal(verdict, `The best trade-off on this network is ${best}.`);

    for (const key of ["End", "Home"]) {
      for (const slider of await page.getByRole("slider").all()) await slider.press(key);
      await markers(10);
    }
    await choose("Fibre");
    await eventually(async () => (await lagOf("auto")) < 150, patience);
    assert.deepEqual(tab.problems, []);
  });

  it("the lab fits a phone, and every method comes to rest under the pointer", async (t) => {
    const { page, card, choose, markers } = await openLab(t, { viewport: { width: 360, height: 700 } });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);

    await choose("Follow my pointer");
    await card("lerp")
      .locator("canvas")
      .hover({ position: { x: 40, y: 50 } });
    await eventually(async () => {
      const paths = await markers(1);
      return lanes.every((name) => Math.abs(paths[name][0].x - 40) < 2);
    }, patience);
  });

  it("the lab's marker follows a finger, and the arrow keys unless a slider has them", async (t) => {
    const { page, card, choose, markers } = await openLab(t, portrait);
    await choose("Follow my pointer");
    const canvas = card("auto").locator("canvas");
    await canvas.scrollIntoViewIfNeeded();
    const { x, y } = await canvas.boundingBox();
    const scrolled = await page.evaluate(() => scrollY);
    const lift = await drag(page, ...[70, 50, 30].map((inset) => ({ x: x + 40, y: y + inset })));
    const marker = async () => (await markers(1))["The server"][0];
    await eventually(async () => {
      const place = await marker();
      return Math.hypot(place.x - 40, place.y - 30) < 2;
    }, patience);
    await lift();
    assert.equal(await page.evaluate(() => scrollY), scrolled);

    await page.keyboard.down("ArrowRight");
    await eventually(async () => (await marker()).x > 100, patience);
    await page.keyboard.up("ArrowRight");
    await page.getByLabel("Latency").press("ArrowRight");
    await page.reload();
    await page.getByText("35 ms", { exact: true }).waitFor();
    await page.getByRole("button", { name: "Follow my pointer", pressed: true }).waitFor();
  });

  it("the lab shows a phone the sliders together with auto, and with any other card", async (t) => {
    const { page, card } = await openLab(t, portrait);
    const assertInSight = async (locators, { height }) => {
      for (const locator of locators) {
        const { y } = await centreOf(locator);
        assert.ok(y > 0 && y < height, `${locator} is at ${y} of ${height}`);
      }
    };
    const sliders = await page.getByRole("slider").all();
    for (const { viewport } of [portrait, landscape]) {
      await page.setViewportSize(viewport);
      await page.evaluate(() => scrollTo(0, 0));
      await assertInSight([...sliders, card("auto").locator("dl"), card("auto").locator("canvas")], viewport);
      await card("spline").scrollIntoViewIfNeeded();
      await assertInSight(sliders, viewport);
    }
  });

  it("the overlay shows live statistics under a strict policy, and a key toggles it", async (t) => {
    const tab = await Tab.open(t, browser, `${server.httpUrl}/?stats`);
    const overlay = tab.page.getByRole("group", { name: "Network statistics" });
    const readings =
      /Delay\s+[1-9]\d* ms\s+Jitter\s+\d+ ms\s+Round trip\s+\d+ ms\s+Buffer depth\s+\d+\s+Guessing\s+\d+%/;
    await eventually(async () => readings.test(await overlay.innerText()), patience);
    assert.equal(await overlay.evaluate((panel) => getComputedStyle(panel).position), "fixed");

    await tab.page.keyboard.press("i");
    assert.equal(await overlay.count(), 0);
    await tab.page.keyboard.press("i");
    assert.equal(await overlay.count(), 1);
    assert.deepEqual(tab.problems, []);
  });

  it("the overlay of an interpolator goes when it is disposed of", async (t) => {
    const { page } = await Tab.open(t, browser, `${server.httpUrl}/playback`);
    await page.locator("footer").waitFor();
    const interpolator = await page.evaluateHandle(async () => {
      const { createInterpolator, showStats } = await import("/tickwire.js");
      const made = await createInterpolator({ entities: { ball: { position: "vec2" } } });
      made.push({ frame: 0, entities: [] }, 0, 123);
      showStats(made);
      return made;
    });
    await page.getByText("123 ms").waitFor();
    await interpolator.evaluate((made) => made.dispose());
    await page.getByText("123 ms").waitFor({ state: "detached" });
  });
});
