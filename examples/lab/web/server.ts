import type { Vec2 } from "tickwire";
import { type Motion, motions } from "./motions.js";
import { tickRate } from "./settings.js";

export interface Pose {
  position: Vec2;
  heading: number;
}

export interface Snapshot extends Pose {
  frame: number;
}

export const frameMs = 1000 / tickRate;
/** How far back the true path is known. */
export const historyMs = 2000;

/** Stands in for a game's server: moves one entity, 60 times a second. */
export class Server {
  motion: Motion = motions.Racing;
  pointer: Vec2 = { x: 0, y: 0 };

  #velocity: Vec2 = { x: 0, y: 0 };
  #newest: Snapshot = { frame: 0, position: { x: 0, y: 0 }, heading: 0 };
  /** Newest first. */
  readonly #history: Snapshot[] = [];

  /** Steps until `nowMs` is covered, and gives the new frames. */
  advance(nowMs: number): Snapshot[] {
    const frames = [];
    while (this.#newest.frame * frameMs < nowMs) frames.push(this.#step());
    return frames;
  }

  /** The true pose at any recent moment. */
  poseAt(timeMs: number): Pose {
    const age = Math.max(Math.min(this.#newest.frame - timeMs / frameMs, this.#history.length - 1), 0);
    const { position: later, heading } = this.#history[Math.floor(age)] ?? this.#newest;
    const { position: earlier } = this.#history[Math.ceil(age)] ?? this.#newest;
    const share = age % 1;
    return {
      position: { x: later.x + (earlier.x - later.x) * share, y: later.y + (earlier.y - later.y) * share },
      heading,
    };
  }

  #step(): Snapshot {
    const { frame, position, heading } = this.#newest;
    const seconds = frame / tickRate;
    this.#velocity = this.motion({ position, velocity: this.#velocity, seconds, pointer: this.pointer });
    const { x, y } = this.#velocity;
    this.#newest = {
      frame: frame + 1,
      position: { x: position.x + x / tickRate, y: position.y + y / tickRate },
      heading: Math.hypot(x, y) > 0.1 ? Math.atan2(y, x) : heading,
    };
    if (this.#history.unshift(this.#newest) > historyMs / frameMs) this.#history.pop();
    return this.#newest;
  }
}
