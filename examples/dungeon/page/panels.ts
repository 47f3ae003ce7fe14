// The bag and the shop. Listeners keep them up to date, so the frame loop never touches them.

import { type Client, type Entity, RequestError } from "tickwire";
import { create, find } from "../../web/dom.js";
import type { Dungeon, Item, Stack } from "../rules.js";
import { iconOf } from "./figures.js";

export function say(text: string): void {
  find("#notice").textContent = text;
}

/** Says how a request went: the page's words for a reply, or the host's for a failure. */
async function report(request: () => Promise<string>): Promise<void> {
  try {
    say(await request());
  } catch (error) {
    if (!(error instanceof RequestError)) throw error;
    say(error.message);
  }
}

export function drink(client: Client<Dungeon>): void {
  report(async () => {
    const { healed } = await client.request("drink");
    return `The potion heals you by ${healed}`;
  });
}

function buy(client: Client<Dungeon>, item: Item): void {
  report(async () => {
    const { coinsLeft } = await client.request("buy", { item });
    return `You bought a ${item}, and have ${coinsLeft} coins left`;
  });
}

function row(tag: "div" | "button", { item, count }: Stack): HTMLElement {
  const element = create(tag);
  element.className = "row";
  element.append(iconOf(item), `${item} × ${count}`);
  return element;
}

export function showPanels(client: Client<Dungeon>): void {
  function showBag({ id, bag }: Entity<Dungeon, "hero">): void {
    if (id === client.avatar) find("#bag").replaceChildren(...bag.map((stack) => row("div", stack)));
  }
  client.on("add", "hero", showBag);
  client.on("change", "hero", (hero, changed) => changed.includes("bag") && showBag(hero));

  client.on("room", "offers", (offers) => {
    const buttons = offers.map((offer) => {
      const button = row("button", offer);
      button.append(create("small", `${offer.price} coins`));
      button.onclick = () => buy(client, offer.item);
      return button;
    });
    find("#shop").replaceChildren(...buttons);
  });
}
