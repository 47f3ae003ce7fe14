// What it costs to seat a crowd that arrives at once in two-seat rooms, by name and by quick join, beside Colyseus.
import { median, rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { cpuMs } from "../cpu.mjs";
import { prepareColyseus } from "../rooms/rival.mjs";
import { cluster, single } from "./tickwire.mjs";

const ways = { "by name": (player) => `pair-${player >> 1}`, "quick join": () => undefined };

function tally(items) {
  const counts = new Map();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return counts;
}

/**
 * A contender's `start()` gives `{pids, join(player, room), stop()}`. `join` resolves to `{room, leave()}` once the player
 * is seated.
 */
async function seatCrowd(contender, players, roomOf) {
  const server = await contender.start();
  try {
    const spent = () => server.pids.reduce((sum, pid) => sum + cpuMs(pid), 0);
    const before = { cpuMs: spent(), ms: performance.now() };
    const joins = Array.from({ length: players }, (_, player) => server.join(player, roomOf(player)));
    const outcomes = await Promise.allSettled(joins);
    const seated = outcomes.flatMap(({ value }) => value ?? []);
    const cost = { cpu_ms: spent() - before.cpuMs, wall_ms: performance.now() - before.ms };

    const failures = tally(outcomes.flatMap(({ reason }) => reason?.message ?? []));
    for (const [cause, count] of failures) console.error(`${contender.name}: ${count} not seated: ${cause}`);
    const sizes = tally(seated.map(({ room }) => room));
    for (const { leave } of seated) leave();
    const count = (test) => [...sizes.values()].filter(test).length;
    return {
      seated: seated.length,
      overfilled: count((size) => size > 2),
      half_empty: count((size) => size === 1),
      ...cost,
    };
  } finally {
    await server.stop();
  }
}

/** Costs are the medians of the rounds, and counts the worst. */
async function measure(contender, players, rounds) {
  const runs = Object.fromEntries(Object.keys(ways).map((way) => [way, []]));
  for (let round = 0; round < rounds; round++) {
    for (const [way, roomOf] of Object.entries(ways))
      runs[way].push(await seatCrowd(contender, players, roomOf));
  }
  const all = (way, key) => runs[way].map((run) => run[key]);
  return Object.keys(ways).map((way) => ({
    server: contender.name,
    way,
    seated: Math.min(...all(way, "seated")),
    overfilled: Math.max(...all(way, "overfilled")),
    half_empty: Math.max(...all(way, "half_empty")),
    wall_ms: Math.round(median(all(way, "wall_ms"))),
    cpu_ms: Math.round(median(all(way, "cpu_ms"))),
    cpu_ratio: rounded(median(all(way, "cpu_ms")) / median(all("by name", "cpu_ms"))),
  }));
}

const options = {
  players: { type: "string", default: "5000" },
  rounds: { type: "string", default: "3" },
  node: { type: "string" },
};

await runBenchmark(options, async (flags) => {
  const players = wholeNumber(flags, "players", 2);
  const rounds = wholeNumber(flags, "rounds", 1);
  const contenders = [cluster, single];
  if (!flags["no-rivals"]) {
    const node = prepareColyseus(flags.node ?? process.env.TICKWIRE_NODE);
    contenders.push((await import("../rooms/colyseus/duel_client.mjs")).colyseus(node));
  }
  const rows = [];
  for (const contender of contenders) rows.push(...(await measure(contender, players, rounds)));
  return rows;
});
