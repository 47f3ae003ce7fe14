// What the console costs a server with many rooms, while its page is closed and while it is open.
import { setTimeout as pause } from "node:timers/promises";
import { keyOf, signIn } from "../../console/console.mjs";
import { eventually, startServer, whenReady } from "../../support/server.mjs";
import { median, rounded, runBenchmark, wholeNumber } from "../command.mjs";
import { cpuMs } from "../cpu.mjs";
import { seat, simulationFlags } from "../quick-join/tickwire.mjs";

const joinsAtOnce = 100;

async function openRooms(server, rooms) {
  for (let first = 0; first < rooms; first += joinsAtOnce) {
    const length = Math.min(joinsAtOnce, rooms - first);
    await Promise.all(Array.from({ length }, (_, index) => seat(server.wsUrl, `r${first + index}`)));
  }
}

async function millisecondsUntil(condition) {
  const start = performance.now();
  await eventually(condition, { intervalMs: 1 });
  return performance.now() - start;
}

async function measure(server, rooms, seconds) {
  const rows = [];
  let page;
  async function observe(state) {
    const before = { cpuMs: cpuMs(server.process.pid), bytes: page?.bytes };
    await pause(seconds * 1000);
    rows.push({
      console: state,
      cpu_ms_per_second: rounded((cpuMs(server.process.pid) - before.cpuMs) / seconds),
      page_bytes_per_second: page ? Math.round((page.bytes - before.bytes) / seconds) : 0,
    });
  }

  await openRooms(server, rooms);
  await pause(seconds * 1000);
  await observe("never opened");

  let closePage;
  page = await signIn({ after: (close) => (closePage = close) }, server.httpUrl, await keyOf(server));
  const firstOverviewMs = await millisecondsUntil(() => page.latest.overview?.totals.rooms === rooms);
  const searchesMs = [];
  for (let room = rooms - 5; room < rooms; room++) {
    page.send({ type: "select", search: `r${room}` });
    searchesMs.push(await millisecondsUntil(() => page.latest.overview.rooms.rows[0].name === `r${room}`));
  }
  page.send({ type: "select", sort: "tick", descending: true });
  await observe("overview");

  page.send({ type: "select", game: "free", room: "r0" });
  const openRoomMs = await millisecondsUntil(() => page.latest.state && page.latest.room?.players);
  await observe("one room");

  if (page.latest.room.room?.players !== 1) throw new Error("the players did not stay");
  closePage();
  await page.closed;
  await observe("closed again");
  return {
    rows,
    first_overview_ms: Math.round(firstOverviewMs),
    search_ms: Math.round(median(searchesMs)),
    open_room_ms: Math.round(openRoomMs),
  };
}

const options = {
  rooms: { type: "string", default: "10000" },
  seconds: { type: "string", default: "8" },
};

await runBenchmark(options, async (flags) => {
  const [rooms, seconds] = [wholeNumber(flags, "rooms", 10), wholeNumber(flags, "seconds", 1)];
  // The players never acknowledge a snapshot.
  const serverFlags = [...simulationFlags, "--threads", "1", "--stall-timeout", "3600"];
  const server = await whenReady(await startServer(serverFlags));
  try {
    return await measure(server, rooms, seconds);
  } finally {
    await server.stop("SIGKILL");
  }
});
