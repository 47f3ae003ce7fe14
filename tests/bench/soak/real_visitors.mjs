// Visitors that are the npm package, and so decode every snapshot.
import { once } from "node:events";
import net from "node:net";
import { setTimeout as pause } from "node:timers/promises";
import { connect } from "tickwire";
import { eventually } from "../../support/server.mjs";

const drawIntervalMs = 50;
/** How far a client's newest snapshot may be behind the room, for it to count as current. */
const currentWithinMs = 200;

/** Plays until `meanwhile(client)` is done. */
async function play({ url, room, tally }, meanwhile) {
  const client = await connect(url, { game: "arena", room, joinOptions: { bots: "0" }, reconnectForMs: 0 });
  const drawing = setInterval(() => {
    if (client.state !== "joined") return;
    const seconds = performance.now() / 1000;
    client.setInput({ move: { x: Math.cos(seconds), y: Math.sin(seconds) } });
    if (client.sample().eventsLost) tally.missedEvents++;
  }, drawIntervalMs);
  try {
    await meanwhile(client);
  } finally {
    clearInterval(drawing);
    if (client.state !== "joined") tally.disconnects++;
    tally.decoded += client.stats.snapshots;
    tally.undecodable += client.stats.keyframesRequested;
    client.leave();
  }
}

export const decoder = (visit) => play(visit, () => visit.stay());

/** Passes one connection on. Pausing its `downlink` is to the server what a client that stops reading is. */
async function startRelay(url) {
  const listener = net.createServer({ noDelay: true }, (outer) => {
    const inner = net.connect({ host: "127.0.0.1", port: new URL(url).port, noDelay: true });
    outer.on("error", () => inner.destroy()).pipe(inner);
    inner.on("error", () => outer.destroy()).on("end", () => outer.end());
    relay.downlink = inner.on("data", (bytes) => outer.write(bytes));
    listener.close();
  });
  await once(listener.listen(0, "127.0.0.1").unref(), "listening");
  const relay = { url: `ws://127.0.0.1:${listener.address().port}` };
  return relay;
}

/** Stops reading for a while, and measures how long it then takes to be current. */
export async function staller(visit) {
  const relay = await startRelay(visit.url);
  await play({ ...visit, url: relay.url }, async (client) => {
    const snapshotMs = 1000 * client.room.rates.sendEvery * client.room.rates.tickSeconds;
    // Frames keep pace with real time, so this is constant for as long as the client is current.
    const lateness = () =>
      performance.now() - (client.stats.snapshots + client.stats.snapshotsSkipped) * snapshotMs;
    await eventually(() => client.stats.snapshots >= 10);
    const usual = lateness();

    relay.downlink.pause();
    await pause(visit.stallMs);
    relay.downlink.resume();

    const resumed = performance.now();
    await eventually(() => client.state !== "joined" || lateness() < usual + currentWithinMs);
    visit.tally.stalls++;
    visit.tally.slowestCatchUpMs = Math.max(
      visit.tally.slowestCatchUpMs,
      Math.ceil(performance.now() - resumed),
    );
  });
}
