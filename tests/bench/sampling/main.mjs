// What it costs to sample many entities and read every x and y, beside Colyseus's Predict on the same entities.
import { getHeapStatistics } from "node:v8";
import { rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { ratio } from "../rounds.mjs";
import tickwire, { withSmoothing } from "../smoothness/tickwire.mjs";

const rates = { tickRate: 60, sendEvery: 3 };
const frameMs = 1000 / rates.tickRate;
const snapshotsPerRound = 20;
const warmUpRounds = 4;

const median = (values) => Float64Array.from(values).sort()[values.length >> 1];
const heapBytes = () => getHeapStatistics().used_heap_size;

function cpuMicroseconds() {
  const { user, system } = process.cpuUsage();
  return user + system;
}

/** Each entity circles at its own pace, so that none can be skipped as still. */
function snapshot(frame, count) {
  const entities = Array.from({ length: count }, (_, id) => {
    const angle = id + (frame / rates.tickRate) * (1 + id / count);
    return { id, x: (id % 100) + 3 * Math.cos(angle), y: id / 100 + 3 * Math.sin(angle) };
  });
  return { frame, entities };
}

/** Feeds a smoother on a steady link, and meters only its sampling. */
class Run {
  #frame = 0;
  #total = new Float64Array(1);

  constructor(smoother, count) {
    this.smoother = smoother;
    this.count = count;
  }

  /** How far `meter()` rises per sample, less what reading it costs: one figure for each snapshot of a round. */
  round(meter) {
    return Array.from({ length: snapshotsPerRound }, () => {
      this.smoother.push(snapshot(this.#frame, this.count), this.#frame * frameMs, 0);
      const idle = meter();
      const before = meter();
      for (let drawn = 0; drawn < rates.sendEvery; drawn++) {
        this.smoother.sumPositions(this.#frame++ * frameMs + 1, this.#total);
      }
      const after = meter();
      if (!(this.#total[0] > 0)) throw new Error("a smoother drew nothing");
      return (after - before - (before - idle)) / rates.sendEvery;
    });
  }
}

/** The contenders take turns, so that a busy moment of the machine costs them alike. */
async function measure(contenders, count, rounds) {
  console.error(`Sampling ${count} entities`);
  const runs = [];
  for (const contender of contenders) runs.push(new Run(await contender.create(rates), count));
  const times = runs.map(() => []);
  for (let round = -warmUpRounds; round < rounds; round++) {
    for (const [index, run] of runs.entries()) {
      const total = run.round(cpuMicroseconds).reduce((sum, value) => sum + value);
      if (round >= 0) times[index].push(total / snapshotsPerRound);
    }
  }
  return runs.map((run, index) => ({
    entities: count,
    contender: contenders[index].name,
    microsecondsPerSample: rounded(median(times[index])),
    nanosecondsPerEntity: rounded((1000 * median(times[index])) / count),
    // The median passes over the snapshots during which garbage was collected.
    heapBytesPerSample: Math.round(median(run.round(heapBytes))),
    ...ratio("timesTickwire", times[index], times[0], ["Least", "Most"]),
    ...ratio("timesColumns", times[index], times[1], ["Least", "Most"]),
  }));
}

await runBenchmark({ rounds: { type: "string", default: "15" } }, async (flags) => {
  const rounds = wholeNumber(flags, "rounds", 1);
  const contenders = [tickwire, withSmoothing("Tickwire columns", undefined, ["mover"])];
  if (!flags["no-rivals"]) contenders.push((await import("../smoothness/colyseus.mjs")).default[0]);
  return [...(await measure(contenders, 1000, rounds)), ...(await measure(contenders, 10_000, rounds))];
});
