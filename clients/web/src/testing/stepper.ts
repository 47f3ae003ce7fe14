import { setImmediate, setTimeout } from "node:timers/promises";
import type { Simulation } from "./simulation.js";

// Both are taken now, since a test may fake the timers later.
/** Lets every promise that can settle do so. */
const yieldToRules = setImmediate;
const pause = setTimeout;
/** How long, in real time, the frames stand still for a promise of the rules while an answer is awaited. */
const patienceMs = 2000;

interface Wait {
  framesLeft: number;
  /** Settles the answer. */
  onTimeout(): void;
  fail(error: unknown): void;
}

/** Makes a room's frames pass: when the test says so, and while the test waits for an answer. */
export class Stepper {
  readonly #simulation: Simulation;
  readonly #awaited = new Map<Promise<unknown>, Wait>();
  /** The promises of the rules that have been waited for. One that is still open may need frames to pass. */
  readonly #waitedFor = new WeakSet<Promise<void>>();
  /** How many of the test's own calls are under way. */
  #running = 0;
  #isDriving = false;

  constructor(simulation: Simulation) {
    this.#simulation = simulation;
  }

  /** No frame passes by itself while the action runs. */
  async exclusively<Result>(action: () => Promise<Result>): Promise<Result> {
    this.#running++;
    try {
      return await action();
    } finally {
      this.#running--;
    }
  }

  /** Ends with a snapshot, whether or not one is due. */
  step(frames: number): Promise<void> {
    return this.exclusively(async () => {
      let isPublished = false;
      for (let left = frames; left > 0; left--) isPublished = await this.#stepFrame();
      if (frames === 0) await yieldToRules();
      if (!isPublished) this.#simulation.publish();
    });
  }

  /** Steps until the answer has settled, which `onTimeout` must see to. Rejects with any error of the rules meanwhile. */
  until<Result>(answer: Promise<Result>, ms: number, onTimeout: () => void): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      this.#awaited.set(answer, { framesLeft: this.#simulation.framesIn(ms), onTimeout, fail: reject });
      answer.then(resolve, reject).then(() => this.#awaited.delete(answer));
      if (!this.#isDriving) void this.#drive();
    });
  }

  /** Returns whether the frame ended with a snapshot. */
  async #stepFrame(): Promise<boolean> {
    const simulation = this.#simulation;
    simulation.step();
    const { frame, rates } = simulation;
    await yieldToRules();
    const isDue = frame % rates.sendEvery === 0;
    // The server asks for a save about once a second.
    if (isDue) simulation.publish(frame % rates.tickRate < rates.sendEvery);
    for (const wait of this.#awaited.values()) if (--wait.framesLeft <= 0) wait.onTimeout();
    return isDue;
  }

  /** It yields before each frame, so a test that goes on to its next call keeps the clock to itself. */
  async #drive(): Promise<void> {
    this.#isDriving = true;
    for (await yieldToRules(); this.#awaited.size > 0; await yieldToRules()) {
      if (this.#running > 0) continue;
      const { unfinished } = this.#simulation.hosted;
      const fresh = [...unfinished].filter((promise) => !this.#waitedFor.has(promise));
      try {
        await (fresh.length > 0 ? this.#waitFor(fresh) : this.#stepFrame());
      } catch (error) {
        for (const { fail } of this.#awaited.values()) fail(error);
        this.#awaited.clear();
      }
    }
    this.#isDriving = false;
  }

  /** So a database takes no frames, however fast the machine is. */
  async #waitFor(promises: Promise<void>[]): Promise<void> {
    for (const promise of promises) this.#waitedFor.add(promise);
    const answers = Promise.allSettled(this.#awaited.keys());
    const timer = new AbortController();
    await Promise.race([
      Promise.all(promises),
      answers,
      pause(patienceMs, undefined, { signal: timer.signal }),
    ]);
    timer.abort();
  }
}
