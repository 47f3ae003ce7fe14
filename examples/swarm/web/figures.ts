import type { Client, Scene } from "tickwire";
import { find, setText } from "../../web/dom.js";
import type { Swarm } from "./game.js";

const refreshMs = 250;
/** The traffic is the mean over this many refreshes. */
const averaged = 8;

/** Keeps the page's large numbers up to date, slowly enough to be read. */
export class Figures {
  readonly #totals: { atMs: number; bytes: number }[] = [];

  show(client: Client<Swarm>, scene: Scene<Swarm>, nowMs: number): void {
    const seen = scene.entities.length + scene.columns("fish").id.length;
    if (nowMs < (this.#totals.at(-1)?.atMs ?? 0) + refreshMs || seen === 0) return;
    setText(find(".population"), scene.room.population.toLocaleString("en"));
    setText(find(".seen"), String(seen));

    const [oldest] = this.#totals;
    const bytes = client.stats.bytesReceived;
    if (this.#totals.push({ atMs: nowMs, bytes }) > averaged) this.#totals.shift();
    if (oldest) setText(find(".traffic"), ((bytes - oldest.bytes) / (nowMs - oldest.atMs)).toFixed(1));
  }
}
