// Whether cost follows change: still entities, idle rooms, line of sight and many movers, beside Colyseus.
import { loadavg } from "node:os";
import { median, rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { prepareColyseus } from "../rooms/rival.mjs";
import { colyseus, tickwire } from "./contenders.mjs";
import { measure } from "./measure.mjs";
import { studies } from "./studies.mjs";

function chosen(flags, name, known) {
  const names = flags[name]?.split(",") ?? known;
  if (names.every((each) => known.includes(each))) return names;
  throw new Error(`--${name} takes some of ${known.join(",")}, not "${flags[name]}"`);
}

/** The contenders take turns, so that a change in the machine's speed meets them all. Gives medians by load. */
async function runStudy({ loads }, contenders, schedule) {
  const runs = contenders.map(() => ({}));
  for (let round = 1; round <= schedule.rounds; round++) {
    for (const [index, contender] of contenders.entries()) {
      for (const [work, load] of Object.entries(loads)) {
        const what = `${work}, ${contender.rules} on ${contender.on}`;
        console.error(
          `round ${round} of ${schedule.rounds}: ${what}, load average ${loadavg()[0].toFixed(1)}`,
        );
        runs[index][work] = [...(runs[index][work] ?? []), await measure(contender, load, schedule)];
      }
    }
  }
  const mapValues = (object, change) =>
    Object.fromEntries(Object.entries(object).map(([key, value]) => [key, change(value, key)]));
  const medians = (rounds) => mapValues(rounds[0], (_, key) => median(rounds.map((run) => run[key])));
  return runs.map((byWork) => mapValues(byWork, medians));
}

function rowOf(work, { rules, on }, result) {
  return {
    work,
    rules,
    on,
    server_ms: rounded(result.server),
    host_ms: rounded(result.host),
    nats_ms: rounded(result.nats),
    clients_ms: rounded(result.clients),
    snapshots: rounded(result.snapshots),
    client_bytes: Math.round(result.bytes),
    monsters_seen: rounded(result.monstersSeen),
    bus_messages: Math.round(result.busMessages),
    bus_bytes: Math.round(result.busBytes),
  };
}

const options = {
  only: { type: "string" },
  on: { type: "string" },
  rules: { type: "string" },
  rooms: { type: "string", default: "500" },
  rounds: { type: "string", default: "1" },
  seconds: { type: "string", default: "2" },
  "warm-up": { type: "string", default: "2" },
  node: { type: "string" },
};

await runBenchmark(options, async (flags) => {
  const all = studies({ idleRooms: wholeNumber(flags, "rooms", 1) });
  const names = chosen(flags, "only", Object.keys(all));
  const schedule = {
    rounds: wholeNumber(flags, "rounds", 1),
    seconds: wholeNumber(flags, "seconds", 1),
    warmUpSeconds: wholeNumber(flags, "warm-up", 0),
  };
  const own = chosen(flags, "rules", ["C++", "TypeScript"]).flatMap((rules) =>
    chosen(flags, "on", ["serve", "nats"]).map((on) => tickwire(rules, on)),
  );
  const rivals = flags["no-rivals"]
    ? []
    : [colyseus(prepareColyseus(flags.node ?? process.env.TICKWIRE_NODE))];

  const [rows, figures] = [[], []];
  for (const study of names) {
    const contenders = [...own.filter(({ on }) => on === "nats" || !all[study].needsNats), ...rivals];
    const results = await runStudy(all[study], contenders, schedule);
    for (const [index, contender] of contenders.entries()) {
      const { rules, on } = contender;
      for (const [work, result] of Object.entries(results[index])) rows.push(rowOf(work, contender, result));
      const rival = rivals.length > 0 && contender !== rivals[0] ? results.at(-1) : undefined;
      for (const [figure, value] of Object.entries(all[study].figures(results[index], rival))) {
        if (value !== undefined) figures.push({ study, figure, rules, on, value: rounded(value) });
      }
    }
  }
  if (rows.length === 0) throw new Error("the study bus needs --on nats");
  return { rows, figures };
});
