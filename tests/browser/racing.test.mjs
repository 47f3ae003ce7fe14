import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tickwire";
import { eventually } from "../support/server.mjs";
import { launchBrowser, patience, Tab } from "./browser.mjs";
import { startExample } from "./example.mjs";
import { centreOf, drag } from "./pages/phone.mjs";

/** Runs in the page. The shares of the next frame that are green, as the land is, and grey, as the road is. */
async function landAndRoad() {
  await new Promise(requestAnimationFrame);
  const copy = new OffscreenCanvas(40, 32).getContext("2d");
  copy.drawImage(document.querySelector("canvas"), 0, 0, 40, 32);
  const { data } = copy.getImageData(0, 0, 40, 32);
  const pixels = Array.from({ length: data.length / 4 }, (_, index) => data.subarray(4 * index));
  const shareOf = (matches) => pixels.filter(matches).length / pixels.length;
  return [
    shareOf(([red, green, blue]) => green > red + 20 && green > blue + 20),
    shareOf(([red, , blue]) => red > 30 && red < 120 && Math.abs(blue - red) < 30),
  ];
}

test("the racing example draws its track, and others see the car that it drives", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const url = await startExample(t, "racing");
  const { page, problems } = await Tab.open(t, browser, url, {
    hasTouch: true,
    isMobile: true,
    viewport: { width: 240, height: 200 },
  });
  await page.getByText("Lap 1").waitFor();
  const [land, road] = await page.evaluate(landAndRoad);
  assert.ok(land > 0.03 && road > 0.15, `${land} of it is land, and ${road} road`);

  const watcher = await connect(url, { game: "racing", spectator: true });
  t.after(() => watcher.leave());
  // The computer's five cars come first.
  const car = await eventually(() => watcher.sample().entities[5], patience);
  const start = structuredClone(car);
  await page.keyboard.down("ArrowUp");
  await eventually(() => watcher.sample() && Math.abs(car.position.z - start.position.z) > 1, patience);
  assert.notDeepEqual(car.rotation, start.rotation);

  // The key is still held, so only the brake can stop the car.
  const lift = await drag(page, await centreOf(page.getByRole("button", { name: "Brake" })));
  await page.getByText(/ 0 km\/h/).waitFor();
  await lift();
  await drag(page, await centreOf(page.getByRole("button", { name: "Go" })));
  await page.getByText(/\d\d km\/h/).waitFor();
  assert.deepEqual(problems, []);
});
