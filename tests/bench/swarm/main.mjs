// What a big world costs: cameras fly over the game "swarm", served by one thread.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { loadavg } from "node:os";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";
import { metric } from "../../integration/harness.mjs";
import { startServer } from "../../support/server.mjs";
import { rounded, runBenchmark, wholeNumber } from "../command.mjs";

const loadProgram = fileURLToPath(new URL("../../../build/tests/bin/swarm_load", import.meta.url));
/** Of the clients, so many are whole ones that smooth and draw 60 frames a second. */
const drawers = 2;

const counters = {
  ticks: "simulation_ticks_total",
  dropped: "simulation_ticks_dropped_total",
  tickSeconds: "simulation_tick_duration_seconds_sum",
  coded: "gateway_snapshots_coded_total",
  skipped: "gateway_snapshots_skipped_total",
};

/** Of all of a process's threads, in the kernel and out. */
function cpuSeconds(pid) {
  const ofThread = (id) =>
    Number.parseInt(readFileSync(`/proc/${pid}/task/${id}/schedstat`, "utf8"), 10) / 1e9;
  return readdirSync(`/proc/${pid}/task`).reduce((sum, id) => sum + ofThread(id), 0);
}

async function readServer(server) {
  const reading = { seconds: performance.now() / 1000, cpu: cpuSeconds(server.process.pid) };
  const read = async ([name, series]) => [name, await metric(server, series)];
  return { ...reading, ...Object.fromEntries(await Promise.all(Object.entries(counters).map(read))) };
}

/** The clients' totals, and how much each of the server's grew meanwhile. */
async function fly(server, clients, seconds) {
  const load = spawn(loadProgram, [server.wsUrl, clients - drawers, drawers, seconds], {
    stdio: ["ignore", "pipe", "inherit"],
  });
  await once(load, "spawn");
  const lines = createInterface({ input: load.stdout })[Symbol.asyncIterator]();
  const nextLine = async () => {
    const { value, done } = await lines.next();
    if (done) throw new Error("the load clients failed");
    return value;
  };
  await nextLine();
  const before = await readServer(server);
  const totals = JSON.parse(await nextLine());
  const after = await readServer(server);
  const growth = Object.fromEntries(Object.keys(after).map((name) => [name, after[name] - before[name]]));
  return { totals, growth };
}

async function measure(clients, seconds) {
  console.error(`${clients} clients for ${seconds} s, load average ${loadavg()[0].toFixed(1)}`);
  const server = await startServer(["--threads", "1"]);
  const { totals, growth } = await fly(server, clients, seconds).finally(() => server.stop());
  const perViewerSecond = (total) => total / (clients - drawers) / totals.seconds;
  return {
    clients,
    seen: Math.round(totals.seen / totals.looks),
    drawn: Math.round(totals.drawn / totals.frames),
    sent: Math.round(totals.rows / totals.looks),
    bytesPerSecond: Math.round(perViewerSecond(totals.bytes)),
    snapshotsPerSecond: rounded(perViewerSecond(totals.snapshots)),
    snapshotsSkipped: growth.skipped,
    chunksSentPerSecond: Math.round(totals.chunks / totals.seconds),
    chunksCodedPerSecond: Math.round(growth.coded / growth.seconds),
    serverCpuPercent: rounded((100 * growth.cpu) / growth.seconds),
    simulationPercent: rounded((100 * growth.tickSeconds) / growth.seconds),
    ticksPerSecond: rounded(growth.ticks / growth.seconds),
    ticksDropped: growth.dropped,
  };
}

const options = {
  clients: { type: "string", default: "50,500" },
  seconds: { type: "string", default: "10" },
};

await runBenchmark(options, async (flags) => {
  const counts = flags.clients.split(",").map((clients) => wholeNumber({ clients }, "clients", drawers + 1));
  const seconds = wholeNumber(flags, "seconds", 1);
  const rows = [];
  for (const clients of counts) rows.push(await measure(clients, seconds));
  return rows;
});
