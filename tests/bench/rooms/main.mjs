// How many arena players a core serves, beside Colyseus. With --growth, what ten times the rooms or entities cost.
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { loadavg, tmpdir } from "node:os";
import { join } from "node:path";
import { chosenNames, rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { medianRound, ratio } from "../rounds.mjs";
import { measure } from "./load.mjs";
import { rivals } from "./rival.mjs";
import { arena, playback } from "./tickwire.mjs";

const playersPerRoom = 16;
/** Of the 20 a second that are due. */
const leastSnapshots = 19;

function arenaLoad(contender, rooms) {
  return { contender, rooms, clientsPerRoom: playersPerRoom, entities: playersPerRoom };
}

/** One spectator of a recording in which every entity runs round a circle of its own. */
function playbackLoad(folder, entities) {
  const rows = ["time_ms,entity,x,y"];
  for (let second = 0; second <= 30; second++) {
    for (let i = 0; i < entities; i++) {
      const [x, y] = [(i % 100) + 5 * Math.cos(i + second), i / 100 + 5 * Math.sin(i + second)];
      rows.push(`${second * 1000},e${i},${x.toFixed(2)},${y.toFixed(2)}`);
    }
  }
  const file = join(folder, `${entities}.csv`);
  writeFileSync(file, rows.join("\n"));
  return { contender: playback(file), rooms: 1, clientsPerRoom: 1, entities };
}

/**
 * The loads take turns, so that a change in the machine's speed meets them all. Gives each with its medians, and with
 * `cpuRounds`, its CPU time in each round.
 */
async function interleave(loads, schedule) {
  const runs = loads.map(() => []);
  for (let round = 1; round <= schedule.rounds; round++) {
    for (const [index, load] of loads.entries()) {
      const run = await measure(load, schedule);
      runs[index].push(run);
      const figures = `${run.cpuMs.toFixed(1)} ms of CPU a second, load average ${loadavg()[0].toFixed(1)}`;
      console.error(`round ${round} of ${schedule.rounds}, ${load.contender.name}: ${figures}`);
    }
  }
  return loads.map((load, index) => {
    const medians = Object.keys(runs[index][0]).map((key) => [
      key,
      medianRound(runs[index].map((run) => run[key])),
    ]);
    return { ...load, ...Object.fromEntries(medians), cpuRounds: runs[index].map((run) => run.cpuMs) };
  });
}

function shortfall({ contender, snapshots }) {
  const got = `${contender.name}'s clients got ${snapshots.toFixed(1)} snapshots a second`;
  return `${got}, so the servers did unequal work. Try fewer --rooms, or an idle machine`;
}

async function compare(contenders, rooms, schedule) {
  const loads = contenders.map((contender) => arenaLoad(contender, rooms));
  const results = await interleave(loads, schedule);
  const players = rooms * playersPerRoom;
  const own = results.find(({ contender }) => contender === arena);
  const others = results.filter((result) => result !== own);
  if (others.length > 0 && own?.snapshots < leastSnapshots) throw new Error(shortfall(own));
  // A rival that falls behind looks cheaper than it is, which only lowers the ratio.
  for (const rival of others)
    if (rival.snapshots < leastSnapshots) console.error(`warning: ${shortfall(rival)}`);

  const baselines = others.map((rival) => [rival.contender.key, rival]);
  if (others.length > 0) baselines.push(["best_rival", others.toSorted((a, b) => a.cpuMs - b.cpuMs)[0]]);
  const ratiosOf = (cpuRounds) =>
    baselines.map(([key, rival]) => ratio(`ratio_to_${key}`, rival.cpuRounds, cpuRounds));
  return results.map(({ contender, cpuMs, cpuRounds, snapshots, shots, hits }) => ({
    server: contender.name,
    players,
    snapshots_per_second: rounded(snapshots),
    shots_per_room_second: rounded(shots),
    hits_per_room_second: rounded(hits),
    cpu_ms_per_second: rounded(cpuMs),
    players_per_core: Math.round((players * 1000) / cpuMs),
    ...Object.assign({}, ...ratiosOf(cpuRounds)),
  }));
}

/** From a tenth of the given sizes to the whole. */
async function grow(rooms, entities, schedule) {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-rooms-"));
  try {
    const sizes = (most) => [Math.ceil(most / 10), most];
    const pairs = {
      arena: sizes(rooms).map((count) => arenaLoad(arena, count)),
      playback: sizes(entities).map((count) => playbackLoad(folder, count)),
    };
    const rows = [];
    for (const [game, loads] of Object.entries(pairs)) {
      const results = await interleave(loads, schedule);
      for (const result of results) {
        rows.push({
          game,
          rooms: result.rooms,
          moving_entities_per_room: result.entities,
          snapshots_per_second: rounded(result.snapshots),
          cpu_ms_per_second: rounded(result.cpuMs),
          ...ratio("growth", result.cpuRounds, results[0].cpuRounds),
        });
      }
    }
    return rows;
  } finally {
    rmSync(folder, { recursive: true });
  }
}

const options = {
  rooms: { type: "string", default: "10" },
  rounds: { type: "string", default: "5" },
  seconds: { type: "string", default: "5" },
  // Long enough for V8 to have optimized Colyseus.
  "warm-up": { type: "string", default: "8" },
  growth: { type: "boolean" },
  entities: { type: "string", default: "10000" },
  node: { type: "string" },
  only: { type: "string" },
};

await runBenchmark(options, async (flags) => {
  const rooms = wholeNumber(flags, "rooms", 1);
  const schedule = {
    rounds: wholeNumber(flags, "rounds", 1),
    seconds: wholeNumber(flags, "seconds", 1),
    warmUpSeconds: wholeNumber(flags, "warm-up", 1),
  };
  if (flags.growth) return grow(rooms, wholeNumber(flags, "entities", 1), schedule);
  const loaders = { tickwire: () => arena, ...(!flags["no-rivals"] && rivals) };
  const contenders = [];
  for (const key of chosenNames(flags, Object.keys(loaders)))
    contenders.push(Object.assign(await loaders[key](flags.node ?? process.env.TICKWIRE_NODE), { key }));
  return compare(contenders, rooms, schedule);
});
