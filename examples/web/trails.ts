import type { Vec2 } from "tickwire";
import { tint } from "./paint.js";
import type { View } from "./view.js";

interface Mover {
  readonly id: number;
  readonly position: Vec2;
  readonly teleports: number;
}

interface Point extends Vec2 {
  timeMs: number;
  teleports: number;
}

/** A trail fades in this many steps, each of which is one stroke. */
const shades = 24;
/** After so long without a frame, as in a hidden tab, the way taken in between is unknown. */
const longestGapMs = 1000;

/** Where entities were drawn lately. Holds one point per entity and frame, for `lengthMs`. */
export class Trails {
  #trails = new Map<number, Point[]>();
  #nowMs = 0;

  constructor(readonly lengthMs: number) {}

  /** Adds this frame's positions, and forgets the entities that are gone. */
  update(movers: readonly Mover[], nowMs: number): void {
    const previous = nowMs - this.#nowMs > longestGapMs ? undefined : this.#trails;
    this.#trails = new Map();
    this.#nowMs = nowMs;
    for (const { id, position, teleports } of movers) {
      const points = previous?.get(id) ?? [];
      points.push({ x: position.x, y: position.y, timeMs: nowMs, teleports });
      while (points[0] && nowMs - points[0].timeMs >= this.lengthMs) points.shift();
      this.#trails.set(id, points);
    }
  }

  /** Call when the timeline has jumped, so that no line is drawn across the jump. */
  clear(): void {
    this.#trails.clear();
  }

  draw(context: CanvasRenderingContext2D, view: View, id: number, hue: number, widthPx: number): void {
    const points = this.#trails.get(id) ?? [];
    context.lineJoin = "round";
    context.beginPath();
    for (const [index, point] of points.entries()) {
      const { x, y } = view.toScreen(point);
      if (point.teleports === points[index - 1]?.teleports) context.lineTo(x, y);
      else context.moveTo(x, y);

      const strength = this.#strength(point);
      const next = points[index + 1];
      if (next && this.#strength(next) === strength) continue;
      context.strokeStyle = tint(hue, 0.6 * strength);
      context.lineWidth = widthPx * (0.2 + 0.8 * strength);
      context.stroke();
      context.beginPath();
      context.moveTo(x, y);
    }
  }

  /** From 1 when new, down toward 0. */
  #strength({ timeMs }: Point): number {
    return Math.ceil(shades * (1 - (this.#nowMs - timeMs) / this.lengthMs)) / shades;
  }
}
