// Bots come and go, some of them ill-behaved, on a server under a memory cap. It fails if the others lose anything,
// or if the server keeps memory or descriptors.
import { setMaxListeners } from "node:events";
import { readdirSync, readFileSync, readlinkSync } from "node:fs";
import { loadavg } from "node:os";
import { setTimeout as pause } from "node:timers/promises";
import { metric } from "../../integration/harness.mjs";
import { eventually, startCommand } from "../../support/server.mjs";
import { rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { deaf, flooder, player } from "./light_visitors.mjs";
import { decoder, staller } from "./real_visitors.mjs";

/** Leaves some of the arena's seats for those who have vanished. */
const botsPerRoom = 10;
/** Memory counts as flat if it grows by no more than the larger of these after the warm-up. */
const slack = { share: 0.05, mib: 3 };

function visitorOf(bot) {
  if (bot % 10 === 9) return deaf;
  if (bot % 100 === 0) return decoder;
  return { 1: flooder, 12: staller }[bot % 250] ?? player;
}

function residentMib(pid) {
  return Number(/VmRSS:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]) / 1024;
}

/** Without the one on /dev/urandom that each thread opens for its first player, and keeps. */
function descriptors(pid) {
  return readdirSync(`/proc/${pid}/fd`).filter((number) => {
    try {
      return readlinkSync(`/proc/${pid}/fd/${number}`) !== "/dev/urandom";
    } catch {
      return false; // It has just been closed.
    }
  }).length;
}

/** Runs the bots until the signal, and counts what they saw. */
async function crowd(url, { bots, seconds, stallMs }, signal) {
  const tally = {
    ...{ visits: 0, snapshots: 0, decoded: 0, events: 0, floodsRefused: 0, stalls: 0, slowestCatchUpMs: 0 },
    ...{ failedVisits: 0, disconnects: 0, missedEvents: 0, undecodable: 0 },
  };
  // Shorter in a short run, so that the comings and goings have settled when the warm-up ends.
  const meanStayMs = Math.min(Math.max(seconds / 12, 1), 20) * 1000;
  const wait = (ms) => pause(ms, undefined, { signal }).catch(() => undefined);
  const stay = (times = 1) => wait((0.5 + Math.random()) * times * meanStayMs);

  async function run(bot) {
    const group = Math.floor(bot / botsPerRoom);
    await wait((bot / bots) * meanStayMs);
    while (!signal.aborted) {
      // Each group moves on now and then, so that rooms open and close too.
      const room = `soak-${group}-${Math.floor(performance.now() / (2 * meanStayMs) + bot / bots)}`;
      tally.visits++;
      await visitorOf(bot)({ url, room, tally, stay, stallMs }).catch((error) => {
        if (tally.failedVisits++ < 10) console.error(`a ${visitorOf(bot).name} failed: ${error.message}`);
        return stay();
      });
    }
  }
  await Promise.all(Array.from({ length: bots }, (_, bot) => run(bot)));
  return tally;
}

/** The server's peak memory in each third of the run. The first is the warm-up. */
async function watchMemory(server, seconds) {
  const peaks = [0, 0, 0];
  const start = performance.now();
  for (let looks = 1, second = 0; second < seconds; looks++) {
    if (await Promise.race([pause(1000), server.exited.then(() => true)])) {
      throw new Error(`the server ended:\n${server.logs}`);
    }
    const mib = residentMib(server.process.pid);
    const third = Math.floor((3 * second) / seconds);
    peaks[third] = Math.max(peaks[third], mib);
    second = Math.floor((performance.now() - start) / 1000);
    if (looks % 10 !== 0) continue;
    console.error(
      `${second} of ${seconds} s: ${mib.toFixed(1)} MiB, load average ${loadavg()[0].toFixed(1)}`,
    );
  }
  return peaks.map(rounded);
}

async function soak(server, settings) {
  const { pid } = server.process;
  const descriptorsBefore = descriptors(pid);
  const end = new AbortController();
  setMaxListeners(0, end.signal);
  const [tally, [warmMib, middleMib, lastMib]] = await Promise.all([
    crowd(server.wsUrl, settings, end.signal),
    watchMemory(server, settings.seconds).finally(() => end.abort()),
  ]);
  // If this times out, the checks say by how many.
  await eventually(() => descriptors(pid) <= descriptorsBefore, { intervalMs: 100 }).catch(() => undefined);
  const descriptorsAfter = descriptors(pid);
  const tooSlow = (await metric(server, 'gateway_closures_total{code="4101",reason="too_slow"}')) ?? 0;
  return { ...tally, tooSlow, warmMib, middleMib, lastMib, descriptorsBefore, descriptorsAfter };
}

function judge(seen, { catchUpMs }) {
  const none = (check, count) => ({ check, measured: count, limit: 0 });
  const { warmMib, middleMib, lastMib } = seen;
  const idle = ["snapshots", "decoded", "events", "floodsRefused", "stalls"].filter((key) => seen[key] === 0);
  return [
    none("failed visits", seen.failedVisits),
    none("disconnects", seen.disconnects),
    none("missed events", seen.missedEvents),
    none("undecodable snapshots", seen.undecodable),
    none("descriptors gained or lost", Math.abs(seen.descriptorsAfter - seen.descriptorsBefore)),
    {
      check: "MiB gained after the warm-up",
      measured: rounded(Math.max(middleMib, lastMib) - warmMib),
      limit: rounded(Math.max(slack.share * warmMib, slack.mib)),
    },
    { check: "ms to be current after a stall", measured: seen.slowestCatchUpMs, limit: catchUpMs },
    none(`things that never happened ${idle.join(" ")}`.trim(), idle.length),
  ].map((row) => ({ ...row, verdict: row.measured <= row.limit ? "holds" : "FAILS" }));
}

const options = {
  seconds: { type: "string", default: "600" },
  bots: { type: "string", default: "1000" },
  "cap-mib": { type: "string", default: "256" },
  "stall-ms": { type: "string", default: "5000" },
  "catch-up-ms": { type: "string", default: "1000" },
};

await runBenchmark(options, async (flags) => {
  const settings = {
    seconds: wholeNumber(flags, "seconds", 3),
    bots: wholeNumber(flags, "bots", 20),
    stallMs: wholeNumber(flags, "stall-ms", 1),
    catchUpMs: wholeNumber(flags, "catch-up-ms", 1),
  };
  // This limit counts the heap and the stacks, but not address space that is merely reserved.
  const launcher = ["prlimit", `--data=${wholeNumber(flags, "cap-mib", 1) * 2 ** 20}`];
  const server = await startCommand("serve", ["--threads", "2"], { launcher });
  try {
    const seen = await soak(server, settings);
    const rows = judge(seen, settings);
    if (rows.some(({ verdict }) => verdict !== "holds")) process.exitCode = 1;
    const { user, system } = process.cpuUsage();
    return { rows, ...seen, botsCpuSeconds: rounded((user + system) / 1e6) };
  } finally {
    await server.stop();
  }
});
