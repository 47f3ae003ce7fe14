import type { Link } from "tickwire";
import type { Motion } from "./motions.js";
import { bestTradeOff, type Score, Scorer } from "./score.js";
import { frameMs, Server, type Snapshot } from "./server.js";
import { type Settings, stallEveryMs, tickRate } from "./settings.js";
import { type Drawn, groundTruth, makeSmoothers, type Smoother } from "./smoothers.js";

/** Sends the server's snapshots over a simulated network to every smoother at once, and scores what each draws. */
export class Experiment {
  readonly server = new Server();
  readonly #contenders = makeSmoothers();
  readonly smoothers: Smoother[] = [groundTruth(this.server), ...this.#contenders];
  readonly #scorers = new Map<Smoother, Scorer>();
  readonly #underWay: { snapshot: Snapshot; arrivalMs: number }[] = [];
  #sendEvery = 1;
  #nowMs = 0;

  constructor(readonly link: Link) {}

  async configure(settings: Settings): Promise<void> {
    const { latencyMs, jitterMs, stallMs, sendRate } = settings;
    this.link.set({ latencyMs, jitterMs, stallMs, stallEveryMs });
    this.#sendEvery = tickRate / sendRate;
    this.#scoreAfresh();
    await Promise.all(this.smoothers.map((smoother) => smoother.configure?.(settings)));
  }

  setMotion(motion: Motion): void {
    this.server.motion = motion;
    this.#scoreAfresh();
  }

  /** Gives what each smoother draws now, if it has anything to draw. */
  advance(nowMs: number): Map<Smoother, Drawn> {
    this.#nowMs = nowMs;
    this.#deliver(nowMs);
    const frame = new Map<Smoother, Drawn>();
    for (const [smoother, scorer] of this.#scorers) {
      const drawn = smoother.sample(nowMs);
      if (!drawn) continue;
      scorer.add(drawn.position, nowMs);
      frame.set(smoother, drawn);
    }
    return frame;
  }

  scoreOf(smoother: Smoother): Score | undefined {
    return this.#scorers.get(smoother)?.score;
  }

  /** The name of the smoother with the best trade-off, once all are scored. */
  get best(): string | undefined {
    return bestTradeOff(new Map(this.#contenders.map((smoother) => [smoother.name, this.scoreOf(smoother)])));
  }

  #deliver(nowMs: number): void {
    for (const snapshot of this.server.advance(nowMs)) {
      if (snapshot.frame % this.#sendEvery !== 0) continue;
      this.#underWay.push({ snapshot, arrivalMs: this.link.arrivalOf(snapshot.frame * frameMs) });
    }
    for (let next = this.#underWay[0]; next && next.arrivalMs <= nowMs; next = this.#underWay[0]) {
      for (const smoother of this.smoothers) smoother.receive?.(next.snapshot, next.arrivalMs);
      this.#underWay.shift();
    }
  }

  #scoreAfresh(): void {
    for (const smoother of this.smoothers) {
      this.#scorers.set(smoother, new Scorer(this.server, this.#sendEvery * frameMs, this.#nowMs));
    }
  }
}
