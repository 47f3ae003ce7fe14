// Usage: host.mjs URL GAME. Hosts a game of field.mjs, tells its parent so, and ends when the parent does.
import { host } from "tickwire/host";
import { countsIn, isInSight, patrolOf, tilePlace, walk } from "./field.mjs";

const properties = { position: "vec2", number: "integer" };
const schema = {
  entities: { hero: properties, monster: properties, tile: properties },
  visibleTo: { hero: "everyone", tile: "everyone" },
};
const [url, game] = process.argv.slice(2);

function create(world) {
  const walkers = [];
  function spawnWalker(kind) {
    const number = walkers.length;
    const patrol = patrolOf(number);
    const entity = world.spawn(kind, { number, position: walk(patrol, world.frame, { x: 0, y: 0 }) });
    walkers.push({ entity, patrol });
    return entity;
  }
  const { monsters, tiles } = countsIn(world.roomName);
  for (let i = 0; i < monsters; i++) spawnWalker("monster");
  for (let number = 0; number < tiles; number++) world.spawn("tile", { number, position: tilePlace(number) });

  const idle = {
    join(player) {
      player.avatar = spawnWalker("hero").id;
    },
  };
  const still = { ...idle, tick() {} };
  const open = {
    ...idle,
    tick() {
      const { frame } = world;
      for (const { entity, patrol } of walkers) walk(patrol, frame, entity.position);
    },
  };
  const sight = {
    ...open,
    canSee: (player, entity) => isInSight(world.at(player.avatar).position, entity.position),
  };
  return { idle, still, open, sight }[game];
}

await host(url, { game, schema, create });
process.on("disconnect", () => process.exit());
process.send("ready");
