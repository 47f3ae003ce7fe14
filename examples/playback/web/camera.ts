import type { Vec2 } from "tickwire";
import type { Area } from "../../web/view.js";

/** What is shown around the first position, in metres, until the motion needs more. */
const initialReach = 0.5;
/** When something leaves the frame, the frame grows this much further, as a share of its size. */
const slack = 0.08;
const easingMs = 400;

/** The part of one axis that is shown. It only grows, so it settles after one loop of the recording. */
class Range {
  min: number;
  max: number;
  #targetMin: number;
  #targetMax: number;

  constructor(centre: number) {
    this.min = this.#targetMin = centre - initialReach;
    this.max = this.#targetMax = centre + initialReach;
  }

  include(value: number): void {
    this.min = Math.min(this.min, value);
    this.max = Math.max(this.max, value);
    const extra = slack * (this.max - this.min);
    if (value < this.#targetMin) this.#targetMin = value - extra;
    if (value > this.#targetMax) this.#targetMax = value + extra;
  }

  ease(share: number): void {
    this.min += share * (this.#targetMin - this.min);
    this.max += share * (this.#targetMax - this.max);
  }
}

/** Frames everywhere that the recording has been so far, be that a desk or a race track. */
export class Camera {
  readonly #x: Range;
  readonly #y: Range;
  #nowMs: number;

  constructor(start: Vec2, nowMs: number) {
    this.#x = new Range(start.x);
    this.#y = new Range(start.y);
    this.#nowMs = nowMs;
  }

  /** The area to show now, which holds all of the positions. */
  follow(positions: readonly Vec2[], nowMs: number): Area {
    const share = 1 - Math.exp((this.#nowMs - nowMs) / easingMs);
    this.#nowMs = nowMs;
    this.#x.ease(share);
    this.#y.ease(share);
    for (const { x, y } of positions) {
      this.#x.include(x);
      this.#y.include(y);
    }
    return { left: this.#x.min, top: this.#y.min, right: this.#x.max, bottom: this.#y.max };
  }
}
