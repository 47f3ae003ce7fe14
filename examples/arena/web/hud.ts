import { find, setText } from "../../web/dom.js";
import { type Fighter, isAlive } from "./game.js";
import { reportKill, Scoreboard } from "./roster.js";
import type { World } from "./world.js";

const lastSeconds = 10;

function clock(seconds: number): string {
  return `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
}

/** The text around and over the field. */
export class Hud {
  readonly #scoreboard = new Scoreboard();
  readonly #timer = find("#timer");
  readonly #headline = find("#banner strong");
  readonly #detail = find("#banner span");
  /** Who shot the viewer down. Forgotten on respawning. */
  #killer: string | undefined;

  showKill(killer: Fighter, victim: Fighter, own: Fighter | undefined): void {
    reportKill(killer, victim, killer === own || victim === own);
    if (victim === own) this.#killer = killer.name;
  }

  update(world: World): void {
    const seconds = world.room.round_seconds;
    setText(this.#timer, clock(seconds));
    this.#timer.classList.toggle("ending", seconds <= lastSeconds);
    this.#scoreboard.update(world);
    if (world.own?.shielded) this.#killer = undefined;

    const [headline, detail] = this.#banner(world);
    setText(this.#headline, headline);
    setText(this.#detail, detail);
  }

  #banner({ room, own }: World): [string, string] {
    if (room.winner) return [`${room.winner} wins the round`, "The next one starts in a moment"];
    if (own && !isAlive(own))
      return [this.#killer ? `${this.#killer} got you` : "You are down", "Respawning…"];
    return ["", ""];
  }
}
