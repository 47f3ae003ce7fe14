import type { Avatar } from "tickwire";
import type { HostOptions, Rules, World } from "tickwire/host";
import { cleanName } from "../web/names.js";
import { centre, distance, Grid, size } from "./grid.js";
import { lairs, terrainAt } from "./layout.js";
import { type Dungeon, fullHealth, type Hero, heroStep, type Monster, type Stack, schema } from "./rules.js";
import { buy, countOf, drink, give, restock } from "./shop.js";

const respawnMs = 45_000;
const framesPerBite = 45;
const maxKeptBags = 1000;
// In tiles, and tiles a second.
const range = { sword: 1.6, chase: 5, bite: 0.9, pickUp: 0.7 };
const breeds = { slime: { speed: 1.6, bite: 2, coins: 6 }, wraith: { speed: 2.8, bite: 4, coins: 15 } };

/** What the rules remember beside the entities. */
interface Saved {
  /** The index of each monster's lair, by the monster's id. */
  lairOf: Map<number, number>;
  bags: Map<string, Stack[]>;
}

function dungeon(world: World<Dungeon>): Rules<Dungeon> {
  const grid = new Grid();
  const step = heroStep(grid);
  /** By player. */
  const heroes = new Map<number, Hero>();
  /** Each with the index of its lair. */
  const monsters = new Map<Monster, number>();
  const loot = new Set<Avatar<Dungeon, "loot">>();
  /** Of the heroes who are away, by name, longest away first. A real game would go by a token's `sub`. */
  let bags: Saved["bags"] = new Map();

  function spawnMonster(lair: number): void {
    const species = lair % 3 ? "slime" : "wraith";
    monsters.set(
      world.spawn("monster", { position: lairs[lair], species, health: fullHealth[species] }),
      lair,
    );
  }

  function strike(hero: Hero): void {
    for (const [monster, lair] of monsters) {
      const { position, species } = monster;
      if (distance(hero.position, position) > range.sword || !grid.isInSight(hero.position, position))
        continue;
      monster.health -= 2 + countOf(hero, "sword");
      if (monster.health > 0) continue;
      const drop = world.spawn("loot", { position, stack: { item: "coin", count: breeds[species].coins } });
      if (Math.random() < 0.2) drop.stack = { item: "potion", count: 1 };
      loot.add(drop);
      monsters.delete(monster);
      world.despawn(monster.id);
      world.setTimer(`respawn ${lair}`, respawnMs, lair);
    }
  }

  const isAtShop = ({ position }: Hero) => grid.at(position.x, position.y) === "carpet";

  function hunt({ id, position, species }: Monster): void {
    const prey = [...heroes.values()].find(
      (hero) =>
        distance(position, hero.position) < range.chase &&
        !isAtShop(hero) &&
        grid.isInSight(position, hero.position),
    );
    if (!prey) return;
    const gap = distance(position, prey.position);
    if (gap > range.bite) {
      const share = (breeds[species].speed * world.rates.tickSeconds) / gap;
      grid.slide(position, (prey.position.x - position.x) * share, (prey.position.y - position.y) * share);
    } else if ((world.frame + id) % framesPerBite === 0) {
      prey.health -= Math.max(1, breeds[species].bite - countOf(prey, "shield"));
      if (prey.health <= 0) revive(prey);
    }
  }

  function revive(hero: Hero): void {
    hero.position = { x: centre.x + (hero.id % 4) - 1.5, y: centre.y + 0.5 };
    hero.health = fullHealth.hero;
    hero.teleports++;
  }

  function pickUp(hero: Hero): void {
    for (const drop of loot) {
      if (distance(hero.position, drop.position) > range.pickUp) continue;
      give(hero, drop.stack);
      loot.delete(drop);
      world.despawn(drop.id);
    }
  }

  for (let y = 0; y < size.y; y++) {
    for (let x = 0; x < size.x; x++)
      grid.add(world.spawn("tile", { position: { x, y }, terrain: terrainAt(x, y) }));
  }
  for (const lair of lairs.keys()) spawnMonster(lair);
  restock(world);

  return {
    join(player) {
      const name = cleanName(player.options.name ?? "", 16) || `Hero ${player.id}`;
      const hero = world.spawn("hero", { name, bag: bags.get(name) ?? [{ item: "coin", count: 25 }] });
      bags.delete(name);
      revive(hero);
      heroes.set(player.id, hero);
      player.avatar = hero.id;
    },
    leave(player) {
      const { name, bag } = world.at(player.avatar, "hero");
      bags.set(name, bag);
      for (const oldest of [...bags.keys()].slice(0, -maxKeptBags)) bags.delete(oldest);
      heroes.delete(player.id);
      world.despawn(player.avatar);
    },
    canSee(player, { position }) {
      const hero = heroes.get(player.id);
      return hero !== undefined && grid.isInSight(hero.position, position);
    },
    applyInput(player, input, info) {
      const hero = heroes.get(player.id);
      if (!hero) return;
      const before = hero.swings;
      step(hero, input, info);
      // The blow lands halfway through each turn of the sword.
      if (Math.round(hero.swings) > Math.round(before)) strike(hero);
      pickUp(hero);
    },
    tick() {
      for (const monster of monsters.keys()) hunt(monster);
    },
    handleRequest(player, request) {
      const hero = heroes.get(player.id);
      if (!hero) return;
      if (request.kind === "drink") drink(hero, request);
      else if (isAtShop(hero)) buy(world, hero, request);
      else request.fail("Stand on the shop's carpet to buy");
    },
    handleTimer: (name, lair) => (name === "restock" ? restock(world) : spawnMonster(lair as number)),
    save: (): Saved => ({ lairOf: new Map([...monsters].map(([{ id }, lair]) => [id, lair])), bags }),
    restore(value, players) {
      const saved = value as Saved;
      bags = saved.bags;
      monsters.clear();
      for (const [id, lair] of saved.lairOf) monsters.set(world.at(id, "monster"), lair);
      for (const { id, avatar } of players) heroes.set(id, world.at(avatar, "hero"));
      for (const entity of world.entities) {
        if (entity.kind === "tile") grid.add(entity);
        if (entity.kind === "loot") loot.add(entity);
      }
    },
  };
}

export default {
  game: "dungeon",
  schema,
  capacity: 4,
  persistent: true,
  create: dungeon,
} satisfies HostOptions<typeof schema>;
