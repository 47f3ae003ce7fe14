import type { Rates } from "../schema/schema.js";

/** A room's frame. The server tells it in each Turn, and while the room sleeps it follows real time. */
export class Clock {
  /** The last frame whose tick has ended. */
  completedFrame = 0;
  readonly #rates: Rates;
  #frame = 0;
  /** When the room fell asleep, in milliseconds. */
  #asleepSince: number | undefined;

  constructor(rates: Rates) {
    this.#rates = rates;
  }

  get isAsleep(): boolean {
    return this.#asleepSince !== undefined;
  }

  get frame(): number {
    if (this.#asleepSince === undefined) return this.#frame;
    const frames = ((performance.now() - this.#asleepSince) * this.#rates.tickRate) / 1000;
    return Math.max(this.#frame, this.completedFrame + Math.floor(frames));
  }

  /** Never goes back, even if real time has run ahead of the server. */
  advanceTo(frame: number): void {
    this.#frame = Math.max(this.#frame, frame);
  }

  sleep(): void {
    this.#asleepSince = performance.now();
  }

  /** `nextFrame` is the first that will have a tick. */
  wake(nextFrame: number): void {
    this.#frame = this.frame;
    this.completedFrame = Math.max(this.completedFrame, nextFrame - 1);
    this.#asleepSince = undefined;
  }
}
