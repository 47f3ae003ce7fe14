// Plays the same script against any server, and checks what comes back.
//
// A contender's `start()` gives `{pid, fill(room, count), stop()}`. `fill` gives clients, each with `play(input)`, to be
// called once a batch, `leave()`, and `view()`: the `snapshots`, `shots` and `hits` so far, and the `positions` now.
import { setTimeout as pause } from "node:timers/promises";
import { cpuMs } from "../cpu.mjs";

/** Each holds two ticks of input. */
const batchesPerSecond = 30;
const goldenRatio = (1 + Math.sqrt(5)) / 2;

/** Runs in circles, sweeps its aim round the field's middle, and holds the trigger a quarter of the time. */
function inputOf(player, batch) {
  const seconds = batch / batchesPerSecond + player * goldenRatio;
  return {
    move: { x: Math.cos(seconds), y: Math.sin(seconds) },
    aim: { x: 20 + 12 * Math.cos(seconds * 0.7), y: 12 + 8 * Math.sin(seconds * 0.7) },
    fire: seconds % 2 < 0.5,
  };
}

/** Gives each client a phase of its own, as real players have. Returns a function that stops them. */
function drive(clients) {
  const start = performance.now();
  const batches = clients.map(() => 0);
  const timer = setInterval(() => {
    const elapsed = ((performance.now() - start) / 1000) * batchesPerSecond;
    clients.forEach((client, player) => {
      const due = elapsed - ((player * goldenRatio) % 1);
      while (batches[player] < due) client.play(inputOf(player, batches[player]++));
    });
  }, 1);
  return () => clearInterval(timer);
}

/** What each client received in a second, on average. Throws if one of them saw a broken game. */
function received(before, after, seconds, entities) {
  after.forEach(({ positions }, client) => {
    if (positions.length !== entities)
      throw new Error(`a client saw ${positions.length} of ${entities} entities`);
    const wasAt = before[client].positions;
    if (positions.every(({ x, y }, i) => x === wasAt[i]?.x && y === wasAt[i]?.y)) {
      throw new Error("a client saw nothing move");
    }
  });
  const total = (views, key) => views.reduce((sum, view) => sum + view[key], 0);
  const rate = (key) => (total(after, key) - total(before, key)) / after.length / seconds;
  return { snapshots: rate("snapshots"), shots: rate("shots"), hits: rate("hits") };
}

async function observe(pid, clients, seconds, entities) {
  const look = () => ({
    views: clients.map((client) => client.view()),
    ms: performance.now(),
    cpu: cpuMs(pid),
  });
  const before = look();
  await pause(seconds * 1000);
  const after = look();
  const elapsed = (after.ms - before.ms) / 1000;
  return {
    cpuMs: (after.cpu - before.cpu) / elapsed,
    ...received(before.views, after.views, elapsed, entities),
  };
}

/** One run on a fresh server: its CPU time, and what each client received, for each second. */
export async function measure({ contender, ...load }, { warmUpSeconds, seconds }) {
  const server = await contender.start();
  let stopDriving;
  try {
    const clients = [];
    for (let i = 0; i < load.rooms; i++)
      clients.push(...(await server.fill(`room-${i}`, load.clientsPerRoom)));
    stopDriving = drive(clients);
    await pause(warmUpSeconds * 1000);
    const result = await observe(server.pid, clients, seconds, load.entities);
    stopDriving();
    await Promise.all(clients.map((client) => client.leave()));
    return result;
  } finally {
    stopDriving?.();
    await server.stop();
  }
}
