import type { Link } from "tickwire";
import { frameMs, Server, type Snapshot } from "./server.js";
import { type Settings, stallEveryMs, tickRate } from "./settings.js";
import { makeSmoothers, type Smoother } from "./smoothers.js";

/** Sends the server's snapshots over a simulated network, so that every smoother gets them at the same time. */
export class Experiment {
  readonly server = new Server();
  readonly smoothers: Smoother[] = makeSmoothers(this.server);
  readonly #underWay: { snapshot: Snapshot; arrivalMs: number }[] = [];
  #sendEvery = 1;

  constructor(readonly link: Link) {}

  async configure(settings: Settings): Promise<void> {
    const { latencyMs, jitterMs, stallMs, sendRate } = settings;
    this.link.set({ latencyMs, jitterMs, stallMs, stallEveryMs });
    this.#sendEvery = tickRate / sendRate;
    await Promise.all(this.smoothers.map((smoother) => smoother.configure?.(settings)));
  }

  advance(nowMs: number): void {
    for (const snapshot of this.server.advance(nowMs)) {
      if (snapshot.frame % this.#sendEvery !== 0) continue;
      this.#underWay.push({ snapshot, arrivalMs: this.link.arrivalOf(snapshot.frame * frameMs) });
    }
    for (let next = this.#underWay[0]; next && next.arrivalMs <= nowMs; next = this.#underWay[0]) {
      for (const smoother of this.smoothers) smoother.receive?.(next.snapshot, next.arrivalMs);
      this.#underWay.shift();
    }
  }
}
