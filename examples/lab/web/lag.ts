import type { Vec2 } from "tickwire";
import { historyMs, type Server } from "./server.js";

const stepMs = 10;
/** The time constant with which a frame's weight in the sums fades. */
const memoryMs = 250;

/** Finds the time shift at which the recently drawn positions best match the true motion. */
export class LagMeter {
  /** For each multiple of `stepMs`, a fading sum of squared distances. */
  readonly #misfits = new Float64Array(historyMs / stepMs);

  constructor(readonly server: Server) {}

  get lagMs(): number {
    const least = Math.min(...this.#misfits);
    const index = this.#misfits.indexOf(least);
    const [before, after] = [this.#misfits[index - 1], this.#misfits[index + 1]];
    if (before === undefined || after === undefined) return stepMs * index;
    // The lowest point of a parabola through the three. Half a step would pass for an error of 5 cm.
    return stepMs * (index + (before - after) / (2 * (before - least + (after - least))));
  }

  add(drawn: Vec2, nowMs: number, elapsedMs: number): void {
    const kept = Math.exp(-elapsedMs / memoryMs);
    this.#misfits.forEach((misfit, index) => {
      const { x, y } = this.server.poseAt(nowMs - index * stepMs).position;
      this.#misfits[index] = misfit * kept + (drawn.x - x) ** 2 + (drawn.y - y) ** 2;
    });
  }
}
