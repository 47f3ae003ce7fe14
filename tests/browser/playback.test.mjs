import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { eventually, startServer } from "../support/server.mjs";
import { launchBrowser, pathOf, patience, Tab } from "./browser.mjs";

const lengthMs = 3000;
// Far from the origin, so that the camera has to find it.
const oval = { x: 1010, y: -495, width: 6, height: 3 };
const west = { x: 1000, y: -500 };
const east = { x: 1020, y: -490 };

/** Each entity's position, as the recording goes from 0 to 1. */
const motions = {
  west: () => west,
  east: () => east,
  runner: (share) => ({
    x: oval.x + oval.width * Math.cos(2 * Math.PI * share),
    y: oval.y + oval.height * Math.sin(2 * Math.PI * share),
  }),
  sprinter: (share) => ({ x: west.x + share * (east.x - west.x), y: west.y + 1 }),
};

function recording() {
  const rows = ["time_ms,entity,x,y"];
  for (let timeMs = 0; timeMs <= lengthMs; timeMs += 20) {
    for (const [entity, motion] of Object.entries(motions)) {
      const { x, y } = motion(timeMs / lengthMs);
      rows.push([timeMs, entity, x.toFixed(3), y.toFixed(3)].join());
    }
  }
  return rows.join("\n");
}

/** Where the runner was drawn, in metres. The two entities that stand still tell the frame's scale and origin. */
function runnerInMetres({ labels }) {
  const metresPerPixel = (east.x - west.x) / (labels.east.x - labels.west.x);
  return {
    x: west.x + (labels.runner.x - labels.west.x) * metresPerPixel,
    y: west.y + (labels.runner.y - labels.west.y) * metresPerPixel,
  };
}

/** Which twelfth of the oval a point is in, and at most how many metres it is from the oval. */
function placeOnOval(point) {
  const x = (point.x - oval.x) / oval.width;
  const y = (point.y - oval.y) / oval.height;
  return {
    sector: Math.ceil((6 * Math.atan2(y, x)) / Math.PI),
    error: Math.abs(Math.hypot(x, y) - 1) * oval.width,
  };
}

describe("the playback page", () => {
  let directory;
  let server;
  let browser;

  before(async () => {
    directory = mkdtempSync(join(tmpdir(), "tickwire-"));
    const file = join(directory, "recording.csv");
    writeFileSync(file, recording());
    server = await startServer(["--playback", file]);
    browser = await launchBrowser();
  });
  after(async () => {
    await Promise.all([browser?.close(), server?.stop()]);
    rmSync(directory, { recursive: true });
  });

  async function open(test) {
    const tab = await Tab.open(test, browser, `${server.httpUrl}/playback`, {
      viewport: { width: 640, height: 480 },
    });
    await tab.label(/^runner$/);
    return tab;
  }

  it("draws a recording on its true path, all the way round", async (test) => {
    const tab = await open(test);
    const placesIn = (frames) => frames.map(runnerInMetres).map(placeOnOval);
    const goRound = () =>
      tab.record((drawn) => new Set(placesIn(drawn).map(({ sector }) => sector)).size >= 12);

    // When a loaded machine delays snapshots, frames are off while it catches up. A later lap will do.
    await eventually(async () => {
      const places = placesIn(await goRound());
      return places.filter(({ error }) => error < 0.05).length > 0.8 * places.length;
    }, patience);
    assert.deepEqual(tab.problems, []);
  });

  it("paints a marker under its label, and fills the window with the recording", async (test) => {
    const tab = await open(test);
    await eventually(
      () =>
        tab.page.$eval("canvas", (canvas) => {
          const { west, east } = globalThis.drawn.at(-1).labels;
          const [, , , opacity] = canvas.getContext("2d").getImageData(west.x, west.y + 12, 1, 1).data;
          return opacity === 255 && east.x - west.x > 0.6 * canvas.width && east.x < canvas.width;
        }),
      patience,
    );
  });

  it("breaks the trail where the recording starts again", async (test) => {
    const tab = await open(test);
    const jumpedBack = (frames) =>
      pathOf("sprinter", frames).some(({ x }, index, path) => x < path[index - 1]?.x - 200);

    await eventually(async () => {
      const { labels, longestLeftward } = (await tab.record(jumpedBack)).at(-1);
      // The runner's trail has leftward lines too, but unless frames were dropped they are short.
      return longestLeftward > 0 && longestLeftward < (labels.east.x - labels.west.x) / 2;
    }, patience);
  });

  it("is reached from /?game=playback, in the same room", async (test) => {
    const tab = await Tab.open(test, browser, `${server.httpUrl}/?game=playback&room=replay`);
    await tab.page.getByText("Room replay · 4 tracks").waitFor();
    assert.equal(tab.page.url(), `${server.httpUrl}/playback?room=replay`);
  });

  it("says how to load a recording when the server has none", async (test) => {
    const bare = await startServer();
    test.after(() => bare.stop());
    const tab = await Tab.open(test, browser, bare.httpUrl);
    await tab.page.getByRole("link", { name: "Playback" }).click();
    assert.match(await tab.notice(), /--playback/);

    await tab.page.getByRole("link", { name: "Arena" }).click();
    await tab.page.getByText("1 player").waitFor();
    assert.deepEqual(tab.problems, []);
  });
});
