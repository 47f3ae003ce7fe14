import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { load } from "./load.mjs";

const { headingToNearestRival } = await load("arena/web/geometry");
const { drawLabelsApart } = await load("web/labels");
const { cleanName } = await load("web/names");

/** Where labels for these points are printed, in a font 10 px wide, on a screen of 300 × 100. */
function printed(...points) {
  const places = [];
  const context = {
    measureText: ({ length }) => ({ width: 10 * length }),
    strokeText() {},
    fillText: (_, x, y) => places.push([x, y]),
  };
  const labels = points.map(([x, y]) => ({ text: "name", at: { x, y } }));
  drawLabelsApart(context, { screen: { x: 300, y: 100 } }, labels);
  return places;
}

describe("labels", () => {
  it("stay where they are wanted while they do not touch", () => {
    assert.deepEqual(printed([50, 50], [100, 50], [50, 64]), [
      [50, 50],
      [100, 50],
      [50, 64],
    ]);
  });

  it("stack upward over a crowd, and downward at the top of the screen", () => {
    assert.deepEqual(printed([50, 80], [60, 82], [55, 78]), [
      [50, 80],
      [60, 65],
      [55, 50],
    ]);
    assert.deepEqual(printed([-90, -5], [-20, -70]), [
      [24, 14],
      [24, 29],
    ]);
  });

  it("are left out once there is no room", () => {
    assert.equal(printed(...Array(16).fill([50, 100])).length, 6);
  });
});

describe("a tap on Fire", () => {
  const fighter = (x, y, health = 100) => ({ position: { x, y }, health });
  const own = fighter(10, 10);
  const walls = [{ position: { x: 12, y: 10 }, size: { x: 1, y: 4 } }];
  const heading = (...rivals) => headingToNearestRival({ own, fighters: [own, ...rivals], walls });

  it("aims at the nearest living rival that no wall hides", () => {
    assert.equal(heading(fighter(13, 10), fighter(10, 9, 0), fighter(1, 10), fighter(10, 15)), Math.PI / 2);
    assert.equal(heading(fighter(11, 10)), 0);
    assert.equal(heading(fighter(13, 10)), undefined);
  });
});

describe("a name", () => {
  it("is empty if nothing of it could be seen", () => {
    for (const blank of [
      "\u200b",
      "\u00a0\u3000",
      "\u3164",
      "\u2800",
      "\u200d\ufe0f",
      "\u{e0041}",
      "\u00ad\t",
    ]) {
      assert.equal(cleanName(blank, 3), "");
      assert.equal(cleanName(`${blank.repeat(3)}Ann`, 3), "Ann");
    }
  });

  it("is cut between code points, and keeps an emoji's joiners", () => {
    const burningHeart = "\u2764\ufe0f\u200d\u{1f525}";
    assert.equal(cleanName(`${burningHeart} Ann`, 5), burningHeart);
  });
});
