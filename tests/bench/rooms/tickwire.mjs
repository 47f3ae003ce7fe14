import { connect } from "tickwire";
import { startServer } from "../../support/server.mjs";
import { joinLightly } from "./light_client.mjs";

async function join(url, options) {
  const client = await connect(url, { ...options, reconnectForMs: 0 });
  let scene = client.sample();
  let shots = 0;
  let hits = 0;
  return {
    play(input) {
      if (!options.spectator) client.setInput(input);
      scene = client.sample();
      for (const event of scene.events) {
        if (event.kind === "shot") shots++;
        if (event.damage > 0) hits++;
      }
    },
    view: () => ({
      snapshots: client.stats.snapshots,
      shots,
      hits,
      positions: scene.entities
        .filter(({ kind }) => kind === "fighter" || kind === "track")
        .map(({ position: { x, y } }) => ({ x, y })),
    }),
    frame: () => Math.max(scene.time, 0),
    leave: () => client.leave(),
  };
}

/** Drawing for every player would take more CPU time than serving them, so only the first in a room draws. */
async function fill(url, options, count) {
  const witness = await join(url, options);
  const others = Array.from({ length: count - 1 }, () => joinLightly(url, options.room, witness));
  return [witness, ...(await Promise.all(others))];
}

function contender(flags, options) {
  return {
    name: "Tickwire",
    async start() {
      const server = await startServer(["--threads", "1", ...flags]);
      return {
        pid: server.process.pid,
        fill: (room, count) => fill(server.wsUrl, { ...options, room }, count),
        stop: () => server.stop(),
      };
    },
  };
}

export const arena = contender([], { game: "arena" });

export const playback = (file) => contender(["--playback", file], { game: "playback", spectator: true });
