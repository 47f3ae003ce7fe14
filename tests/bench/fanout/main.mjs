// What it costs a server to send each client a 300-byte snapshot and take one message, 20 times a second.
import { execFile } from "node:child_process";
import { loadavg } from "node:os";
import { promisify } from "node:util";
import { rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { built, servers } from "./servers.mjs";

const snapshotsPerSecond = 20;
/** Node has raised its limit on descriptors as far as it goes, and the programs that it starts inherit that. */
const run = promisify(execFile);

async function measureOnce({ title, start, role = "players", appliesInputs }, clients, seconds) {
  const started = [];
  try {
    const { measured, clock } = await start(started);
    const flags = [new URL(measured.wsUrl).port, measured.process.pid, clients, seconds, role];
    const load = JSON.parse((await run(built("load"), flags.map(String))).stdout);
    if (appliesInputs && load.inputsApplied === 0) throw new Error("no input reached the room");
    const frameZeroUs = Number([...clock.logs.matchAll(/frame 0 at (\d+) us/g)].at(-1)[1]);
    const due = clients * seconds * snapshotsPerSecond;
    return {
      cpu_us_per_snapshot: load.cpuNs / 1000 / load.snapshots,
      kb_per_connection: load.memoryBytes / 1024 / clients,
      p99_delivery_ms: (load.p99ArrivalUs - frameZeroUs) / 1000,
      snapshot_bytes: load.bytes / load.snapshots,
      delivered_percent: (100 * load.snapshots) / due,
      inputs_applied_percent: (100 * load.inputsApplied) / due,
    };
  } catch (error) {
    throw new Error(`${title}: ${error.stderr || error.message}`);
  } finally {
    for (const server of started.reverse()) await server.stop("SIGKILL");
  }
}

function median(numbers) {
  const sorted = [...numbers].sort((a, b) => a - b);
  return rounded((sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2);
}

/** Of the ratios within each round, since a machine's speed drifts. Null if either was left out. */
function cpuRatio(a, b) {
  if (!a || !b) return null;
  return median(a.rounds.map((round, i) => round.cpu_us_per_snapshot / b.rounds[i].cpu_us_per_snapshot));
}

function rowOf({ name, clients, rounds }) {
  const medians = Object.keys(rounds[0]).map((key) => [key, median(rounds.map((round) => round[key]))]);
  return { server: servers[name].title, clients, ...Object.fromEntries(medians) };
}

function chosenServers(flags) {
  const known = Object.keys(servers).filter((name) => !(flags["no-rivals"] && servers[name].isRival));
  const chosen = flags.only?.split(",") ?? known;
  if (chosen.every((name) => known.includes(name))) return chosen;
  throw new Error(`--only must be some of these, with commas between: ${known.join(", ")}`);
}

const options = {
  clients: { type: "string", default: "2000" },
  seconds: { type: "string", default: "3" },
  rounds: { type: "string", default: "5" },
  only: { type: "string" },
};

await runBenchmark(options, async (flags) => {
  const clients = wholeNumber(flags, "clients", 10);
  const [seconds, rounds] = [wholeNumber(flags, "seconds", 1), wholeNumber(flags, "rounds", 1)];
  const tenth = Math.round(clients / 10);
  const entries = chosenServers(flags).map((name) => ({ name, clients, rounds: [] }));
  const find = (name, size = clients) =>
    entries.find((entry) => entry.name === name && entry.clients === size);
  if (find("gateway")) entries.push({ name: "gateway", clients: tenth, rounds: [] });

  for (let round = 0; round < rounds; round++) {
    console.error(`round ${round + 1} of ${rounds}, load average ${loadavg()[0].toFixed(1)}`);
    for (const entry of round % 2 === 0 ? entries : [...entries].reverse()) {
      entry.rounds.push(await measureOnce(servers[entry.name], entry.clients, seconds));
    }
  }

  const gateway = find("gateway");
  const growth = cpuRatio(gateway, find("gateway", tenth));
  const rows = entries.map(rowOf);
  const keptUp = rows
    .filter((row) => row.server !== servers.ws.title)
    .every((row) => row.delivered_percent > 95);
  if (!keptUp)
    console.error("warning: the machine could not keep up, so the servers did not do the same work");
  return {
    kept_up: keptUp,
    ratio_to_uwebsockets: cpuRatio(gateway, find("uwebsockets")),
    ratio_to_floor: cpuRatio(gateway, find("floor")),
    ratio_to_paused_floor: cpuRatio(gateway, find("paused")),
    cpu_growth_with_ten_times_the_clients: growth && rounded((growth * clients) / tenth),
    rows,
  };
});
