import { host } from "tickwire/host";

export const schema = {
  entities: {
    hero: {
      position: "vec2",
      name: "string",
      level: "integer",
      bag: { type: "list", of: "string" },
      marks: { type: "map", of: "integer" },
      pet: { type: "struct", fields: { name: "string", age: "integer" } },
    },
  },
  room: { title: "string", round: "integer" },
  events: { say: { text: "string" } },
};

let games = 0;

/** Hosts a game until the test ends, which the test plays through the newest room's `world`. `log` has each join and leave. */
export async function hostHeroes(t, server, options = {}) {
  const heroes = { game: options.game ?? `heroes-${++games}`, log: [], players: [] };
  const create = (world) => {
    heroes.world = world;
    world.room.title = world.roomName;
    return {
      join(player) {
        player.avatar = world.spawn("hero", { name: player.options.name ?? "Ann" }).id;
        heroes.players.push(player);
        heroes.log.push(`join ${world.roomName}`);
      },
      leave: () => heroes.log.push(`leave ${world.roomName}`),
      tick() {},
      save: () => ({}),
      restore() {},
    };
  };
  const running = await host(server.wsUrl, { game: heroes.game, schema, create, ...options });
  t.after(() => running.stop());
  return Object.assign(heroes, { host: running });
}
