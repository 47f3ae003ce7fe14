import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { createLink } from "tickwire";
import { load } from "./load.mjs";

const { Experiment } = await load("lab/web/experiment");
const { motions } = await load("lab/web/motions");
const { bestTradeOff, Scorer } = await load("lab/web/score");
const { frameMs, Server } = await load("lab/web/server");
const { presets } = await load("lab/web/settings");

/** Scores 8 s of a drawing of a marker that runs along x at 10 m/s. `draw` gives its x from the true x and the frame. */
function scoreOf(draw) {
  const server = new Server();
  server.motion = () => ({ x: 10, y: 0 });
  const scorer = new Scorer(server, 50, 0);
  for (let frame = 0; frame < 480; frame++) {
    server.advance(frame * frameMs);
    scorer.add({ x: draw(frame / 6, frame), y: 0 }, frame * frameMs);
  }
  return Object.fromEntries(Object.entries(scorer.score).map(([name, value]) => [name, Math.round(value)]));
}

/** The lab on a fake clock and a seeded network. */
async function startLab(settings) {
  const link = await createLink();
  const lab = new Experiment({
    set: (conditions) => link.set({ ...conditions, seed: 1 }),
    arrivalOf: (sentMs) => link.arrivalOf(sentMs),
  });
  await lab.configure(settings);
  let nowMs = 0;
  return {
    lab,
    score: (name) => lab.scoreOf(lab.smoothers.find((smoother) => smoother.name === name)),
    run(seconds) {
      for (let frame = 0; frame < 60 * seconds; frame++) {
        nowMs += frameMs;
        lab.advance(nowMs);
      }
    },
  };
}

describe("the lab's score", () => {
  it("has only lag for a faithful copy that is late", () => {
    assert.deepEqual(
      scoreOf((x) => x - 1.25),
      { lagMs: 125, glitchPercent: 0, errorCm: 0 },
    );
  });

  it("counts every frame of unsmoothed snapshots as a glitch", () => {
    const { lagMs, glitchPercent } = scoreOf((_, frame) => (frame - (frame % 3)) / 6 - 1);
    assert.deepEqual({ lagMs, glitchPercent }, { lagMs: 117, glitchPercent: 100 });
  });

  it("counts as error what no lag explains", () => {
    assert.deepEqual(
      scoreOf((x) => x + 0.3),
      { lagMs: 0, glitchPercent: 0, errorCm: 30 },
    );
  });

  it("weighs 1% of glitches as 10 ms and 1 cm as 1 ms, and names no best until all are scored", () => {
    const best = (rival) =>
      bestTradeOff(new Map(Object.entries({ late: { lagMs: 100, glitchPercent: 0, errorCm: 0 }, rival })));
    assert.equal(best({ lagMs: 40, glitchPercent: 3, errorCm: 29 }), "rival");
    assert.equal(best({ lagMs: 40, glitchPercent: 3, errorCm: 31 }), "late");
    assert.equal(best(undefined), undefined);
  });
});

describe("the lab", () => {
  it("does not let the least lag win, on busy Wi-Fi", async () => {
    const { lab, score, run } = await startLab(presets["Busy Wi-Fi"]);
    run(12);
    assert.ok(score("reckon").lagMs < score("auto").lagMs);
    assert.ok(score("Raw snapshots").glitchPercent > 50);
    assert.equal(lab.best, "auto");
    assert.deepEqual(Object.values(score("The server")).map(Math.round), [0, 0, 0]);
  });

  it("keeps no figure of the last network, even while the marker rests", async () => {
    const { lab, score, run } = await startLab(presets.Satellite);
    lab.setMotion(motions["Follow my pointer"]);
    const wave = () => {
      for (const x of [4, -4, 4, -4]) {
        lab.server.pointer = { x, y: 0 };
        run(1);
      }
      run(2);
    };
    wave();
    assert.ok(score("auto").lagMs > 280);

    await lab.configure(presets.Fibre);
    assert.deepEqual([score("auto"), lab.best], [undefined, undefined]);
    run(4);
    assert.deepEqual([score("auto"), lab.best], [undefined, undefined]);
    wave();
    assert.ok(score("auto").lagMs < 100);
    run(10);
    assert.equal(score("auto"), undefined);
  });
});
