import type { Frame } from "../../web/canvas.js";
import type { View } from "../../web/view.js";

/** A short animation. */
export interface Effect {
  lifeMs: number;
  /** `age` goes from 0 toward 1. The context is in pixels, and is restored afterwards. */
  draw(context: CanvasRenderingContext2D, view: View, age: number): void;
}

/** Beyond this many, the oldest effect ends early. */
const maxEffects = 96;

/** The effects that are playing. Each starts in the first frame that draws it. */
export class Effects {
  #playing: { effect: Effect; startMs?: number }[] = [];

  add(...effects: Effect[]): void {
    this.#playing = [...this.#playing, ...effects.map((effect) => ({ effect }))].slice(-maxEffects);
  }

  draw({ context, nowMs }: Frame, view: View): void {
    this.#playing = this.#playing.filter(({ effect, startMs = nowMs }) => nowMs - startMs < effect.lifeMs);
    for (const playing of this.#playing) {
      playing.startMs ??= nowMs;
      context.save();
      playing.effect.draw(context, view, (nowMs - playing.startMs) / playing.effect.lifeMs);
      context.restore();
    }
  }
}
