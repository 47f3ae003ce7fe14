// Reads the two kinds of trace: how entities move, and how long packets take.
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";

function rows(path) {
  const lines = readFileSync(path, "utf8").trim().split(/\r?\n/).slice(1);
  return lines.map((line) => line.split(",").map((cell) => (cell === "" ? NaN : Number(cell))));
}

/** Every CSV file of a folder, read with `read`. */
export function readFolder(folder, read) {
  const files = readdirSync(folder).filter((file) => file.endsWith(".csv"));
  if (files.length === 0) throw new Error(`${folder} has no .csv files`);
  return files.sort().map((file) => read(join(folder, file)));
}

/** A cubic through the recorded samples, evaluated at every millisecond. */
function everyMillisecond(times, values, durationMs) {
  const last = times.length - 1;
  const slope = (i) => {
    const [a, b] = [Math.max(i - 1, 0), Math.min(i + 1, last)];
    return (values[b] - values[a]) / (times[b] - times[a]);
  };
  let i = 0;
  return Float64Array.from({ length: durationMs + 1 }, (_, t) => {
    while (i < last - 1 && times[i + 1] <= t) i++;
    const span = times[i + 1] - times[i];
    const u = Math.min(Math.max((t - times[i]) / span, 0), 1);
    const ease = u * u * (3 - 2 * u);
    const bend = span * u * (1 - u) * ((1 - u) * slope(i) - u * slope(i + 1));
    return values[i] + (values[i + 1] - values[i]) * ease + bend;
  });
}

/** Reads `time_ms,entity,x,y` (metres). */
export function readMotion(path) {
  const byEntity = new Map();
  for (const row of rows(path)) {
    if (!byEntity.has(row[1])) byEntity.set(row[1], []);
    byEntity.get(row[1]).push(row);
  }
  const samples = [...byEntity.values()];
  const durationMs = Math.floor(Math.min(...samples.map((track) => track.at(-1)[0])));
  if (!Number.isFinite(durationMs) || samples.flat().some((row) => !Number.isFinite(row[2] + row[3]))) {
    throw new Error(`${path} needs rows of time_ms,entity,x,y, all numbers`);
  }
  const tracks = samples.map((track) => {
    const column = (index) => track.map((row) => row[index]);
    return {
      x: everyMillisecond(column(0), column(2), durationMs),
      y: everyMillisecond(column(0), column(3), durationMs),
    };
  });
  return { name: basename(path, ".csv"), durationMs, tracks };
}

/** Reads `send_ms,delay_ms` (one way; an empty delay is a lost packet). */
export function readNetwork(path) {
  const packets = rows(path);
  if (!(packets.at(-1)?.[0] > 0) || !packets.some(([, delayMs]) => Number.isFinite(delayMs))) {
    throw new Error(`${path} needs rows of send_ms,delay_ms that span some time, with a packet that arrives`);
  }
  return {
    name: basename(path, ".csv"),
    sendMs: packets.map((p) => p[0]),
    delayMs: packets.map((p) => p[1]),
  };
}

/**
 * When each of `count` messages, sent `intervalMs` apart, reaches the application over TCP.
 * A lost one is resent one interval and one round trip later, and holds back all behind it.
 * A trace shorter than the run starts over.
 */
export function arrivalsOverTcp(network, intervalMs, count) {
  const { sendMs, delayMs } = network;
  const delayAt = (time) => {
    const wrapped = time % sendMs.at(-1);
    let [low, high] = [0, sendMs.length - 1];
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (sendMs[middle] <= wrapped) low = middle;
      else high = middle - 1;
    }
    return delayMs[low];
  };
  const delivered = delayMs.filter(Number.isFinite).sort((a, b) => a - b);
  const roundTripMs = 2 * delivered[delivered.length >> 1];
  let previous = 0;
  return Array.from({ length: count }, (_, i) => {
    let sent = i * intervalMs;
    while (Number.isNaN(delayAt(sent))) sent += intervalMs + roundTripMs;
    previous = Math.max(previous, sent + delayAt(sent));
    return previous;
  });
}
