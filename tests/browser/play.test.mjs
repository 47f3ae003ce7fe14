import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { startRelay } from "../support/relay.mjs";
import { eventually, startServer } from "../support/server.mjs";
import { launchBrowser, pathOf, patience, Tab } from "./browser.mjs";
import { hold, inMenu, ownName, runIntoCorner } from "./fighter.mjs";

/** Presses a key, and gives how many frames and milliseconds passed until the fighter was drawn elsewhere. */
async function response(tab, key) {
  const label = `${await ownName(tab)} (you)`;
  const pressedMs = await tab.page.evaluate((code) => {
    dispatchEvent(new KeyboardEvent("keydown", { code }));
    globalThis.drawn.splice(0, globalThis.drawn.length - 1);
    return performance.now();
  }, key);
  const path = [];
  const firstMove = () => path.findIndex(({ x, y }) => x !== path[0].x || y !== path[0].y);
  await eventually(async () => {
    path.push(...pathOf(label, await tab.takeFrames()));
    return firstMove() > 0;
  }, patience);
  await tab.page.evaluate((code) => dispatchEvent(new KeyboardEvent("keyup", { code })), key);
  return { frames: firstMove(), ms: path[firstMove()].timeMs - pressedMs };
}

describe("playing the arena", () => {
  let server;
  let browser;
  const open = (test, room, options, { httpUrl } = server) =>
    Tab.open(test, browser, `${httpUrl}/?bots=0&room=${room}`, options);

  before(async () => {
    [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  it("shows a key at once and needs no correction along walls, until prediction is off", async (test) => {
    const tab = await open(test, "lag");
    await ownName(tab);
    await inMenu(tab, (page) => page.getByLabel("Added latency").fill("400"));

    const [start, ...path] = await runIntoCorner(tab, ["KeyW", "KeyA"]);
    const corner = path.at(-1);
    assert.ok(corner.x < start.x || corner.y < start.y);
    const predicted = await response(tab, "KeyD");
    assert.ok(predicted.frames <= 3, `the key showed after ${predicted.frames} frames`);
    await runIntoCorner(tab, ["KeyW", "KeyA"]);
    assert.equal(await tab.page.locator("#corrections").textContent(), "0");

    await inMenu(tab, (page) => page.getByLabel("Prediction").uncheck());
    await runIntoCorner(tab, ["KeyW", "KeyA"]);
    const unpredicted = await response(tab, "KeyD");
    assert.ok(unpredicted.ms > 250, `the key showed after ${unpredicted.ms} ms`);
    assert.deepEqual(tab.problems, []);
  });

  it("draws a shot, its damage and the kill in the victim's page", async (test) => {
    const tabs = [await open(test, "duel"), await open(test, "duel")];
    const [shooter, victim] = tabs;
    const [shooterName, victimName] = await Promise.all(tabs.map(ownName));
    await Promise.all(tabs.map((tab) => runIntoCorner(tab, ["KeyS", "KeyD"])));
    await hold("KeyA", victim);
    const [{ labels }] = await shooter.record(() => true);

    // Along the bottom of the field, where nothing is in the way. Fighters stand just below their names.
    const canvas = await shooter.page.locator("canvas").boundingBox();
    await shooter.page.mouse.move(canvas.x + 1, canvas.y + labels[`${shooterName} (you)`].y + 6);
    await shooter.page.mouse.down();
    const showsDamage = (frame) => Object.keys(frame.labels).some((text) => /^−\d+$/.test(text));
    const [frames] = await Promise.all([
      victim.record((drawn) => drawn.some(showsDamage)),
      victim.page.getByText(`${shooterName} shot ${victimName}`).waitFor(),
      victim.page.getByText(`${shooterName} got you`).waitFor(),
    ]);

    assert.ok(frames.find(showsDamage).longestLeftward > 12, "no tracer came with the damage");
    const score = shooter.page.locator("#scores .own td").nth(2);
    await eventually(async () => Number(await score.textContent()) > 0, patience);
    assert.deepEqual([...shooter.problems, ...victim.problems], []);
  });

  it("keeps a name as text, remembers it, and takes no typing for commands", async (test) => {
    const tab = await open(test, "names");
    const label = `${await ownName(tab)} (you)`;
    const before = (await tab.record(() => true)).at(-1).labels[label];
    await inMenu(tab, async (page) => {
      await page.getByLabel("Your name").pressSequentially("<img src=x onerror=alert(1)>", { delay: 30 });
      await page.keyboard.press("Enter");
    });

    const name = "<img src=x onerr";
    await tab.label(new RegExp(`^${name}`));
    assert.equal((await tab.record(() => true)).at(-1).labels[`${name} (you)`].y, before.y);
    assert.equal(await tab.page.locator("#scores bdi").textContent(), name);
    assert.equal(await tab.page.getByText("Buffer depth").count(), 0);

    await tab.page.reload();
    assert.equal(await ownName(tab), name);
    assert.deepEqual(tab.problems, []);
  });

  it("says that it is reconnecting, and resumes with the same fighter", async (test) => {
    const relay = await startRelay(test, server);
    const tab = await open(test, "tunnel", {}, relay);
    const name = await ownName(tab);
    const status = tab.page.getByRole("status");

    relay.cut();
    await status.getByText("Reconnecting…").waitFor();
    relay.mend();
    await status.getByText(/^Connected$/).waitFor();

    // A new seat would have a new number in its name, and leave the old fighter standing.
    const observer = await open(test, "tunnel&spectate");
    await eventually(async () => {
      const path = pathOf(name, [
        ...(await hold("KeyA", tab, observer)),
        ...(await hold("KeyD", tab, observer)),
      ]);
      return path.some(({ x }) => x !== path[0].x);
    }, patience);
    assert.equal(await ownName(tab), name);
    assert.equal(await observer.page.locator("#scores tbody tr").count(), 1);
  });

  it("moves with one thumb while it fires with the other", async (test) => {
    const tab = await open(test, "thumbs", { hasTouch: true, isMobile: true });
    const name = await ownName(tab);
    const observer = await open(test, "thumbs&spectate");
    const device = await tab.page.context().newCDPSession(tab.page);
    const touch = (type, ...points) =>
      device.send("Input.dispatchTouchEvent", {
        type,
        touchPoints: points.map((point, id) => ({ id, ...point })),
      });

    await observer.label(new RegExp(name));
    const { x } = (await observer.record(() => true)).at(-1).labels[name];

    // Toward the middle and a little down, so as to slide past any wall.
    const direction = x < 200 ? 1 : -1;
    await touch("touchStart", { x: 100, y: 200 }, { x: 300, y: 200 });
    await touch("touchMove", { x: 100 + 50 * direction, y: 230 }, { x: 240, y: 200 });
    await observer.record((frames) => (pathOf(name, frames).at(-1).x - x) * direction > 30);
    await observer.record((frames) => frames.some(({ longestLeftward }) => longestLeftward > 20));
    assert.deepEqual(tab.problems, []);
  });

  it("links to the other open rooms", async (test) => {
    await ownName(await open(test, "first"));
    const tab = await open(test, "second");
    await tab.page.getByRole("button", { name: "Menu" }).click();
    await tab.page.getByRole("link", { name: "first" }).click();
    await tab.page.getByText("Room first · 2 players").waitFor();
  });
});
