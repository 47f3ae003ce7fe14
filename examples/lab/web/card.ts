import type { Vec2 } from "tickwire";
import { beginFrame } from "../../web/canvas.js";
import { create, find, setText } from "../../web/dom.js";
import { tint } from "../../web/paint.js";
import { onField } from "./motions.js";
import { drawPicture, fieldView, plotMs, type Sample } from "./picture.js";
import { distance, type Score } from "./score.js";
import type { Server } from "./server.js";
import type { Drawn, Smoother } from "./smoothers.js";

/** Shows one smoother on the page: its picture, its plots and its score. */
export class Card {
  readonly #card = Object.assign(create("section"), { className: "card" });
  readonly #canvas = create("canvas");
  readonly #figures = create("dl");
  readonly #lag = this.#addFigure("lag", "behind");
  readonly #glitches = this.#addFigure("glitches", "glitches");
  readonly #error = this.#addFigure("error", "error");
  /** The last `plotMs`. */
  readonly #samples: Sample[] = [];

  constructor(
    readonly smoother: Smoother,
    readonly server: Server,
  ) {
    const title = create("h2", smoother.name);
    title.style.color = tint(smoother.hue, 1, 72);
    this.#card.setAttribute("aria-label", smoother.name);
    this.#card.append(title, create("p", smoother.explanation), this.#figures, this.#canvas);
    find("#cards").append(this.#card);
    this.#canvas.addEventListener("pointerdown", (event) => this.#point(event));
    this.#canvas.addEventListener("pointermove", (event) => this.#point(event));
  }

  draw(drawn: Drawn | undefined, nowMs: number): void {
    const truth = this.server.poseAt(nowMs);
    if (drawn) this.#record(drawn, nowMs, truth.position);
    drawPicture(beginFrame(this.#canvas, nowMs), this.#samples, truth, this.smoother.hue);
  }

  showScore(score: Score | undefined, isBest: boolean): void {
    this.#card.classList.toggle("best", isBest);
    setText(this.#lag, score ? `${Math.round(score.lagMs)} ms` : "–");
    setText(this.#glitches, score ? `${Math.round(score.glitchPercent)}%` : "–");
    setText(this.#error, score ? `${Math.round(score.errorCm)} cm` : "–");
  }

  #addFigure(className: string, caption: string): HTMLElement {
    const value = Object.assign(create("dd"), { className });
    this.#figures.appendChild(create("div")).append(create("dt", caption), value);
    return value;
  }

  #record(drawn: Drawn, nowMs: number, truth: Vec2): void {
    const last = this.#samples.at(-1);
    if (last?.timeMs === nowMs) return;
    const elapsedMs = nowMs - (last?.timeMs ?? 0);
    const speed = (from: Vec2, to: Vec2) => (last ? (1000 * distance(from, to)) / elapsedMs : 0);
    this.#samples.push({
      ...drawn,
      timeMs: nowMs,
      speed: speed(last?.position ?? drawn.position, drawn.position),
      trueSpeed: speed(this.server.poseAt(nowMs - elapsedMs).position, truth),
    });
    while (this.#samples[0] && nowMs - this.#samples[0].timeMs > plotMs) this.#samples.shift();
  }

  #point({ offsetX, offsetY }: PointerEvent): void {
    const view = fieldView({ x: this.#canvas.clientWidth, y: this.#canvas.clientHeight });
    this.server.pointer = onField(view.toWorld({ x: offsetX, y: offsetY }));
  }
}
