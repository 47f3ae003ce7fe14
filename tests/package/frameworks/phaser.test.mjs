import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tickwire";
import { launchBrowser } from "../../browser/browser.mjs";
import { serveDuring } from "../../integration/harness.mjs";
import { eventually } from "../../support/server.mjs";
import { bundle, openBundle, recipeFor } from "./pages.mjs";

test("the recipe for Phaser draws the arena, and plays it with the arrow keys", async (t) => {
  // Phaser's usual build is 9 MB, which Chromium is slow to take in.
  const alias = { phaser: new URL("../node_modules/phaser/dist/phaser.min.js", import.meta.url).pathname };
  const [server, browser, code] = await Promise.all([
    serveDuring(t),
    launchBrowser(),
    bundle(recipeFor("phaser"), { alias }),
  ]);
  t.after(() => browser.close());
  const { page, problems } = await openBundle(t, browser, server, code, {
    viewport: { width: 800, height: 480 },
  });
  const shapes = () =>
    page.evaluate(() =>
      [...(app.game.scene.scenes[0]?.shapes ?? [])].map(([id, { type, x, y, fillColor }]) => ({
        id,
        type,
        x,
        y,
        fillColor,
      })),
    );
  const shapeOf = async (id) => (await shapes()).find((shape) => shape.id === id);
  const own = await eventually(async () => (await shapes()).find(({ fillColor }) => fillColor === 0x5eead4));

  const rival = await connect(server.wsUrl, { game: "arena" });
  t.after(() => rival.leave());
  const { avatar } = rival;
  await eventually(() => shapeOf(avatar));
  const walls = rival.sample().entities.filter(({ kind }) => kind === "wall");
  assert.deepEqual(
    (await shapes()).filter(({ type }) => type === "Rectangle").map(({ x, y }) => [x, y]),
    walls.map(({ position }) => [position.x * 20, position.y * 20]),
  );

  const [key, sign] = own.x < 400 ? ["ArrowRight", 1] : ["ArrowLeft", -1];
  await page.keyboard.down(key);
  await eventually(async () => sign * ((await shapeOf(own.id)).x - own.x) > 5);
  await page.keyboard.up(key);

  const third = await connect(server.wsUrl, { game: "arena" });
  const gone = third.avatar;
  await eventually(() => shapeOf(gone));
  await third.leave();
  await eventually(async () => !(await shapeOf(gone)));

  await page.evaluate(() => app.game.destroy(true));
  await eventually(() => !rival.sample().find(own.id));
  assert.deepEqual(problems, []);
});
