// What it costs a server to send each client a 300-byte snapshot and take one message, 20 times a second.
import { execFile } from "node:child_process";
import { loadavg } from "node:os";
import { promisify } from "node:util";
import { chosenNames, rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { medianRound, ratio } from "../rounds.mjs";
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

function rowOf({ name, clients, rounds }) {
  const median = (key) => rounded(medianRound(rounds.map((round) => round[key])));
  const medians = Object.keys(rounds[0]).map((key) => [key, median(key)]);
  return { server: servers[name].title, clients, ...Object.fromEntries(medians) };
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
  const known = Object.keys(servers).filter((name) => !(flags["no-rivals"] && servers[name].isRival));
  const entries = chosenNames(flags, known).map((name) => ({ name, clients, rounds: [] }));
  const find = (name, size = clients) =>
    entries.find((entry) => entry.name === name && entry.clients === size);
  if (find("gateway")) entries.push({ name: "gateway", clients: tenth, rounds: [] });

  for (let round = 0; round < rounds; round++) {
    console.error(`round ${round + 1} of ${rounds}, load average ${loadavg()[0].toFixed(1)}`);
    for (const entry of round % 2 === 0 ? entries : [...entries].reverse()) {
      entry.rounds.push(await measureOnce(servers[entry.name], entry.clients, seconds));
    }
  }

  const cpu = (name, size) => find(name, size)?.rounds.map((round) => round.cpu_us_per_snapshot);
  const totalCpu = (size) => cpu("gateway", size)?.map((perSnapshot) => perSnapshot * size);
  const p99 = (name) => find(name)?.rounds.map((round) => round.p99_delivery_ms);
  const rows = entries.map(rowOf);
  const keptUp = rows
    .filter((row) => row.server !== servers.ws.title)
    .every((row) => row.delivered_percent > 95);
  if (!keptUp)
    console.error("warning: the machine could not keep up, so the servers did not do the same work");
  return {
    kept_up: keptUp,
    ...ratio("ratio_to_uwebsockets", cpu("gateway"), cpu("uwebsockets")),
    ...ratio("ratio_to_floor", cpu("gateway"), cpu("floor")),
    ...ratio("ratio_to_paused_floor", cpu("gateway"), cpu("paused")),
    ...ratio("p99_ratio_to_uwebsockets", p99("gateway"), p99("uwebsockets")),
    ...ratio("cpu_growth_with_ten_times_the_clients", totalCpu(clients), totalCpu(tenth)),
    rows,
  };
});
