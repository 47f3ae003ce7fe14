// Counts the bytes that moving entities cost for each snapshot. docs/performance.md explains the figures.
import { writeFileSync } from "node:fs";
import { rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { generatedMotions, keyboardMotion } from "../smoothness/generated.mjs";
import { readFolder, readMotion } from "../smoothness/traces.mjs";
import { plot } from "./plot.mjs";
import { resting, tiled, viewed } from "./scene.mjs";
import { measureTickwire } from "./tickwire.mjs";

const options = {
  motion: { type: "string" },
  view: { type: "boolean" },
  plot: { type: "string" },
  seconds: { type: "string", default: "60" },
  seed: { type: "string", default: "1" },
};

function loadMotions(flags) {
  const seed = wholeNumber(flags, "seed", 0);
  if (!flags.motion) return generatedMotions(seed, 120_000);
  return [...readFolder(flags.motion, readMotion), keyboardMotion(seed)];
}

/** The time to encode is left out, since it is that of the whole room. */
function viewRow(scene) {
  const { encodeNs, ...figures } = measureTickwire(scene);
  return { motion: scene.name, ...figures };
}

function row(scene, rival) {
  const { entities, chunks, ...figures } = measureTickwire(scene);
  return { motion: scene.name, ...figures, ...(rival && { colyseusBytes: rival.measureColyseus(scene) }) };
}

function mapFigures(figures, change) {
  const entries = Object.entries(figures);
  return Object.fromEntries(
    entries.map(([key, value]) => [key, key === "motion" ? value : change(value, key)]),
  );
}

function sumOf(rows) {
  const sums = mapFigures(rows[0], (_, key) => rows.reduce((sum, one) => sum + one[key], 0));
  return { ...sums, motion: "sum" };
}

function withRatio(figures) {
  if (!("colyseusBytes" in figures)) return figures;
  return { ...figures, timesSmaller: figures.colyseusBytes / figures.payloadBytes };
}

await runBenchmark(options, async (flags) => {
  if (flags.view && flags.plot) throw new Error("--plot shows rooms without a view, so it takes no --view");
  const seconds = wholeNumber(flags, "seconds", 1);
  const motions = loadMotions(flags);
  if (flags.view) return motions.map((motion) => mapFigures(viewRow(viewed(motion, seconds)), rounded));

  const rival = flags["no-rivals"] ? undefined : await import("./colyseus.mjs");
  const scenes = motions.map((motion) => tiled(motion, seconds));
  const moving = scenes.map((scene) => row(scene, rival));
  const atRest = row(resting(scenes[0]), rival);
  if (flags.plot) writeFileSync(flags.plot, plot([...moving, atRest]));
  return [...moving, sumOf(moving), atRest].map((figures) => mapFigures(withRatio(figures), rounded));
});
