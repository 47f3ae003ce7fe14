import type { Vec2 } from "tickwire";
import { LagMeter } from "./lag.js";
import type { Server } from "./server.js";

/** As docs/smoothing.md defines them, except that the lag includes the network's own delay. */
export interface Score {
  lagMs: number;
  /** The share of frames whose velocity is wrong by over a third of the speed. */
  glitchPercent: number;
  /** The 99th percentile of the distance from the true position, after allowing for the lag. */
  errorCm: number;
}

interface JudgedFrame {
  timeMs: number;
  elapsedMs: number;
  lagMs: number;
  isGlitch: boolean;
  errorCm: number;
}

/** Snapshots of the previous network are still under way for a while, and the methods are adapting. */
const settleMs = 2000;
/** Long enough to hold a few stalls. */
const windowMs = 10_000;
const leastMotionMs = 500;
/** In metres a second. Any lag fits a marker that is slower, so its frames are not judged. */
const restingSpeed = 0.5;
/** A slow marker's velocity is judged against this speed, or any tremor would be a glitch. */
const typicalSpeed = 7;

export const distance = (a: Vec2, b: Vec2) => Math.hypot(a.x - b.x, a.y - b.y);
const speedOf = ({ x, y }: Vec2) => Math.hypot(x, y);
const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);

function velocityBetween(from: Vec2, to: Vec2, elapsedMs: number): Vec2 {
  return { x: (1000 * (to.x - from.x)) / elapsedMs, y: (1000 * (to.y - from.y)) / elapsedMs };
}

/** Judges what one smoother draws of one motion on one network. Replace it when either changes. */
export class Scorer {
  readonly #meter: LagMeter;
  /** The frames of the last `windowMs` in which something moved. */
  readonly #frames: JudgedFrame[] = [];
  #last: { position: Vec2; timeMs: number } | undefined;

  constructor(
    readonly server: Server,
    readonly sendIntervalMs: number,
    readonly startMs: number,
  ) {
    this.#meter = new LagMeter(server);
  }

  /** Undefined until the marker has moved for a while, and again after a long rest. */
  get score(): Score | undefined {
    const frames = this.#frames;
    if (sum(frames.map((frame) => frame.elapsedMs)) < leastMotionMs) return undefined;
    const errors = Float64Array.from(frames, (frame) => frame.errorCm).sort();
    return {
      lagMs: sum(frames.map((frame) => frame.lagMs)) / frames.length,
      glitchPercent: (100 * frames.filter((frame) => frame.isGlitch).length) / frames.length,
      errorCm: errors[Math.floor(0.99 * (errors.length - 1))] ?? 0,
    };
  }

  add(position: Vec2, timeMs: number): void {
    const last = this.#last;
    this.#last = { position, timeMs };
    while (this.#frames[0] && timeMs - this.#frames[0].timeMs > windowMs) this.#frames.shift();
    if (!last || timeMs === last.timeMs) return;
    const elapsedMs = timeMs - last.timeMs;
    this.#meter.add(position, timeMs, elapsedMs);
    if (timeMs < this.startMs + settleMs) return;

    const { lagMs } = this.#meter;
    const shownMs = timeMs - lagMs;
    const velocity = velocityBetween(last.position, position, elapsedMs);
    const trueVelocity = this.#trueVelocity(shownMs, elapsedMs);
    if (Math.max(speedOf(velocity), speedOf(trueVelocity)) < restingSpeed) return;
    const isGlitch = !this.#resemblesTruth(velocity, shownMs, elapsedMs);
    const errorCm = 100 * distance(position, this.server.poseAt(shownMs).position);
    this.#frames.push({ timeMs, elapsedMs, lagMs, isGlitch, errorCm });
  }

  #trueVelocity(endMs: number, spanMs: number): Vec2 {
    const { server } = this;
    return velocityBetween(server.poseAt(endMs - spanMs).position, server.poseAt(endMs).position, spanMs);
  }

  /** Snapshots cannot tell when in a send interval a turn came, so any velocity from that near will do. */
  #resemblesTruth(velocity: Vec2, shownMs: number, elapsedMs: number): boolean {
    for (let eighths = -8; eighths <= 8; eighths++) {
      for (const spanMs of [elapsedMs, this.sendIntervalMs]) {
        const middleMs = shownMs - elapsedMs / 2 + (eighths / 8) * this.sendIntervalMs;
        const truth = this.#trueVelocity(middleMs + spanMs / 2, spanMs);
        if (distance(velocity, truth) <= Math.max(speedOf(truth), typicalSpeed) / 3) return true;
      }
    }
    return false;
  }
}

/** The page states these weights. At a typical speed, a centimetre is about a millisecond of travel. */
const costOf = ({ lagMs, glitchPercent, errorCm }: Score) => lagMs + 10 * glitchPercent + errorCm;

/** The name with the lowest cost. Undefined until each has a score. */
export function bestTradeOff(scores: ReadonlyMap<string, Score | undefined>): string | undefined {
  let best: { name: string; cost: number } | undefined;
  for (const [name, score] of scores) {
    if (!score) return undefined;
    if (!best || costOf(score) < best.cost) best = { name, cost: costOf(score) };
  }
  return best?.name;
}
