import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { ClientMessageSchema, fromBinary } from "../support/protocol.mjs";
import { startRelay } from "../support/relay.mjs";
import { eventually, startServer } from "../support/server.mjs";
import { launchBrowser, patience, Tab } from "./browser.mjs";

/** Runs inside the page, and keeps what it sends in `globalThis.sent`. */
function recordSends() {
  globalThis.sent = [];
  const send = WebSocket.prototype.send;
  WebSocket.prototype.send = function (bytes) {
    globalThis.sent.push([...bytes]);
    send.call(this, bytes);
  };
}

/** Waits until the page tells the server of a camera for which `holds(x, y)`. */
function cameraReaches(page, holds) {
  return eventually(async () => {
    const sent = await page.evaluate(() => globalThis.sent.splice(0));
    const cameras = sent.map(
      (bytes) => fromBinary(ClientMessageSchema, Uint8Array.from(bytes)).body.value.camera,
    );
    return cameras.some((camera) => camera?.length === 2 && holds(...camera));
  }, patience);
}

describe("the swarm page", () => {
  let server;
  let browser;
  before(async () => {
    [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  async function open(t, options) {
    const tab = await Tab.open(t, browser, `${server.httpUrl}/swarm`, options);
    await tab.page.locator(".traffic", { hasText: /\d/ }).waitFor();
    await tab.page.evaluate(recordSends);
    return tab;
  }

  it("shows a part of the sea, and flies by keys and by dragging", async (t) => {
    const { page, problems } = await open(t, { viewport: { width: 640, height: 400 } });
    assert.equal(await page.locator(".population").innerText(), "10,006");
    const seen = Number(await page.locator(".seen").innerText());
    assert.ok(seen > 6 && seen < 1000, `${seen} in view`);

    await page.mouse.move(320, 220);
    await page.mouse.down();
    await page.mouse.move(320, 120, { steps: 2 });
    await cameraReaches(page, (x, y) => x === 0 && y > 15);
    await page.mouse.up();

    await page.keyboard.down("KeyA");
    await cameraReaches(page, (x) => x < -15);
    assert.deepEqual(problems, []);
  });

  it("says that the game has started afresh when its only server restarts", async (t) => {
    const first = await startServer();
    t.after(() => first.stop());
    const relay = await startRelay(t, first);
    const { page } = await Tab.open(t, browser, `${relay.httpUrl}/swarm`);
    await page.locator(".traffic", { hasText: /\d/ }).waitFor();
    relay.mend(server);
    await first.stop();
    await page.getByText("The server was interrupted. The game has started afresh.").waitFor();
  });

  it("flies to where a finger taps the minimap", async (t) => {
    const { page, problems } = await open(t, { hasTouch: true, viewport: { width: 360, height: 560 } });
    const { width } = await page.locator(".minimap").boundingBox();
    await page.locator(".minimap").tap({ position: { x: 0.8 * width, y: 0.2 * width } });
    await cameraReaches(page, (x, y) => x > 100 && y < -100);
    assert.deepEqual(problems, []);
  });
});
