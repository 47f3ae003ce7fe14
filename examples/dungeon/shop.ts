import type { Request, World } from "tickwire/host";
import { type Dungeon, fullHealth, type Hero, type Item, type Stack } from "./rules.js";

const restockMs = 30_000;
const potionHealth = 10;

export const countOf = (hero: Hero, item: Item) => hero.bag.find((stack) => stack.item === item)?.count ?? 0;

/** A negative count takes items away. A bag has at most one stack of each item. */
export function give(hero: Hero, { item, count }: Stack): void {
  const stack = hero.bag.find((held) => held.item === item);
  if (stack) stack.count += count;
  else hero.bag.push({ item, count });
  hero.bag = hero.bag.filter((held) => held.count > 0);
}

export function restock(world: World<Dungeon>): void {
  world.room.offers = [
    { item: "potion", count: 3, price: 10 },
    { item: "sword", count: 1, price: 40 },
    { item: "shield", count: 1, price: 60 },
  ];
  world.setTimer("restock", restockMs);
}

export function buy(world: World<Dungeon>, hero: Hero, request: Request<Dungeon, "buy">) {
  const { item } = request.args;
  const offer = world.room.offers.find((offered) => offered.item === item);
  if (!offer?.count) return request.fail(`The shop has no ${item} just now`);
  const coinsLeft = countOf(hero, "coin") - offer.price;
  if (coinsLeft < 0) return request.fail(`You need ${-coinsLeft} more coins for a ${item}`);
  offer.count--;
  give(hero, { item: "coin", count: -offer.price });
  give(hero, { item, count: 1 });
  request.reply({ coinsLeft });
}

export function drink(hero: Hero, request: Request<Dungeon, "drink">) {
  const healed = Math.min(potionHealth, fullHealth.hero - hero.health);
  if (countOf(hero, "potion") === 0) return request.fail("You have no potion");
  if (healed === 0) return request.fail("You are not hurt");
  give(hero, { item: "potion", count: -1 });
  hero.health += healed;
  request.reply({ healed });
}
