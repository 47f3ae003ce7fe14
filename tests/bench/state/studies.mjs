// What `--only` chooses from. A study has `loads` by name, and says what to make of one contender's results.
// `figures(own, rival)` gets the results by the same names. `rival` is undefined if Colyseus was not run.

const load = (game, counts) => ({ game, rooms: 1, players: 1, monsters: 0, tiles: 0, ...counts });

/** All that an operator pays for. */
const backEnd = ({ server, host, nats }) => server + host + nats;

export const studies = ({ idleRooms }) => ({
  still: {
    loads: {
      "200 movers": load("open", { monsters: 200 }),
      "200 among 6,000": load("open", { monsters: 200, tiles: 6000 }),
      "200 among 60,000": load("open", { monsters: 200, tiles: 60_000 }),
    },
    figures: ({ "200 movers": alone, "200 among 6,000": among, "200 among 60,000": crowded }) => ({
      "CPU of the server, among 6,000 ÷ alone": (among.server + among.nats) / (alone.server + alone.nats),
      "CPU of any host and the client, among 6,000 ÷ alone":
        (among.host + among.clients) / (alone.host + alone.clients),
      "snapshots a second among 60,000": crowded.snapshots,
    }),
  },
  bus: {
    needsNats: true,
    loads: { "20,000 still": load("still", { tiles: 20_000 }) },
    figures: ({ "20,000 still": { busBytes } }) => ({ "bytes a second on the bus": busBytes || undefined }),
  },
  idle: {
    loads: { "idle rooms": load("idle", { rooms: idleRooms, tiles: 10 }) },
    figures: ({ "idle rooms": own }, rival) => ({
      "percent of a core": backEnd(own) / 10,
      "messages a second on the bus": own.busMessages || undefined,
      "CPU ÷ Colyseus's": rival && backEnd(own) / backEnd(rival["idle rooms"]),
    }),
  },
  sight: {
    loads: {
      "50 public": load("open", { players: 8, monsters: 50 }),
      "50 by sight": load("sight", { players: 8, monsters: 50 }),
    },
    figures: ({ "50 public": open, "50 by sight": hidden }, rival) => ({
      "bytes, by sight ÷ public": hidden.bytes / open.bytes,
      "bytes by sight ÷ Colyseus's": rival && hidden.bytes / rival["50 by sight"].bytes,
    }),
  },
  movers: {
    loads: { "1,000 movers": load("open", { monsters: 1000 }) },
    figures: ({ "1,000 movers": own }, rival) => ({
      "µs for each mover and snapshot": backEnd(own) / own.snapshots,
      "CPU of the server and any host ÷ Colyseus's": rival && backEnd(own) / backEnd(rival["1,000 movers"]),
    }),
  },
});
