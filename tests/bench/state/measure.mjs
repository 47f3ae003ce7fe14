import { setTimeout as pause } from "node:timers/promises";
import { cpuMs } from "../cpu.mjs";
import { startChild } from "./child.mjs";

/** What each of `read`'s counters gains in a second, between `start` and `finish`. */
function meter(read) {
  let before;
  let startMs;
  return {
    async start() {
      before = await read();
      startMs = performance.now();
    },
    async finish() {
      const after = await read();
      const seconds = (performance.now() - startMs) / 1000;
      return Object.entries(after).map(([name, count]) => [name, (count - before[name]) / seconds]);
    },
  };
}

function cpuByRole(processes) {
  const total = (group) => group.reduce((sum, { process }) => sum + cpuMs(process.pid), 0);
  return Object.fromEntries(Object.entries(processes).map(([role, group]) => [role, total(group)]));
}

/**
 * One run on fresh processes. For each second it gives the milliseconds of CPU time of the `server`, `host`, `nats`
 * and `clients`, each client's `snapshots` and `bytes`, and `busMessages` and `busBytes`. It adds `monstersSeen`.
 */
export async function measure(contender, load, { warmUpSeconds, seconds }) {
  const started = [];
  const stopLater = (thing) => {
    started.unshift(thing);
    return thing;
  };
  try {
    const { url, library, processes, readBus } = await contender.start(load.game, stopLater);
    const args = [library.href, url, JSON.stringify(load)];
    const clients = stopLater(startChild(new URL("clients.mjs", import.meta.url), args));
    await clients.answer();
    await clients.ask("check");
    await pause(warmUpSeconds * 1000);

    // CPU time is read innermost, so that it leaves out the cost of reading the other counters.
    const meters = [
      meter(readBus ?? (() => ({ busMessages: 0, busBytes: 0 }))),
      meter(() => clients.ask("counts")),
      meter(() => cpuByRole({ ...processes, clients: [clients] })),
    ];
    for (const each of meters) await each.start();
    await pause(seconds * 1000);
    const rates = [];
    for (const each of meters.reverse()) rates.push(...(await each.finish()));
    return { ...Object.fromEntries(rates), ...(await clients.ask("check")) };
  } finally {
    for (const thing of started) await thing.stop("SIGKILL");
  }
}
