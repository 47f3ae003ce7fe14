import { create, find } from "../../web/dom.js";
import { tint } from "../../web/paint.js";
import type { Fighter } from "./game.js";
import type { World } from "./world.js";

const maxRows = 8;
const maxKills = 5;

function nameTag({ name, hue }: Fighter): HTMLElement {
  // A bdi keeps a right-to-left name from reordering what stands beside it.
  const tag = create("bdi", name);
  tag.style.color = tint(hue, 1, 76);
  return tag;
}

function scoreRow(fighter: Fighter, rank: number, own: boolean): HTMLElement {
  const name = create("td");
  name.append(nameTag(fighter));
  if (fighter.bot || fighter.away) name.append(create("small", fighter.bot ? "bot" : "away"));
  const row = create("tr");
  row.classList.toggle("own", own);
  row.append(
    create("td", `${rank}`),
    name,
    create("td", `${fighter.kills}`),
    create("td", `${fighter.deaths}`),
  );
  return row;
}

/** The leaders, and the viewer wherever they rank. */
export class Scoreboard {
  readonly #body = find("#scores tbody");
  #shown = "";

  update({ fighters, own }: World): void {
    const rows = [...fighters]
      .sort((a, b) => b.kills - a.kills || a.deaths - b.deaths)
      .map((fighter, index) => ({ fighter, rank: index + 1 }))
      .filter(({ fighter, rank }) => rank <= maxRows || fighter === own);
    const content = JSON.stringify(rows, ["fighter", "rank", "id", "name", "kills", "deaths", "away"]);
    if (content === this.#shown) return;
    this.#shown = content;
    this.#body.replaceChildren(...rows.map(({ fighter, rank }) => scoreRow(fighter, rank, fighter === own)));
  }
}

/** Adds a line to the kill feed, which its style fades away. */
export function reportKill(killer: Fighter, victim: Fighter, own: boolean): void {
  const entry = create("li");
  entry.classList.toggle("own", own);
  entry.append(nameTag(killer), " shot ", nameTag(victim));
  entry.addEventListener("animationend", () => entry.remove());
  const feed = find("#feed");
  feed.prepend(entry);
  if (feed.childElementCount > maxKills) feed.lastElementChild?.remove();
}
