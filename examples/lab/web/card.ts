import type { Vec2 } from "tickwire";
import { beginFrame } from "../../web/canvas.js";
import { create, find, setText } from "../../web/dom.js";
import { tint } from "../../web/paint.js";
import { LagMeter } from "./lag.js";
import { field } from "./motions.js";
import { drawPicture, fieldView, plotMs, type Sample } from "./picture.js";
import type { Server } from "./server.js";
import type { Smoother } from "./smoothers.js";

/** A number that changed on every frame could not be read. */
const readingEveryMs = 400;

const distance = (a: Vec2, b: Vec2) => Math.hypot(a.x - b.x, a.y - b.y);
const within = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);

/** Shows one smoother on the page: its picture, its plots and its lag. */
export class Card {
  readonly #canvas = create("canvas");
  readonly #reading = Object.assign(create("span"), { className: "lag" });
  readonly #meter: LagMeter;
  /** The last `plotMs`. */
  readonly #samples: Sample[] = [];
  #readAtMs = 0;

  constructor(
    readonly smoother: Smoother,
    readonly server: Server,
  ) {
    this.#meter = new LagMeter(server);
    const title = create("h2", smoother.name);
    title.style.color = tint(smoother.hue, 1, 72);
    const card = Object.assign(create("section"), { className: "card" });
    card.setAttribute("aria-label", smoother.name);
    card.append(title, this.#reading, create("p", smoother.explanation), this.#canvas);
    find("#cards").append(card);
    this.#canvas.addEventListener("pointerdown", (event) => this.#point(event));
    this.#canvas.addEventListener("pointermove", (event) => this.#point(event));
  }

  draw(nowMs: number): void {
    const truth = this.server.poseAt(nowMs);
    this.#record(nowMs, truth.position);
    drawPicture(beginFrame(this.#canvas, nowMs), this.#samples, truth, this.smoother.hue);
    if (nowMs - this.#readAtMs < readingEveryMs) return;
    this.#readAtMs = nowMs;
    setText(this.#reading, `${this.#meter.lagMs} ms behind`);
  }

  #record(nowMs: number, truth: Vec2): void {
    const drawn = this.smoother.sample(nowMs);
    const last = this.#samples.at(-1);
    if (!drawn || last?.timeMs === nowMs) return;
    const elapsedMs = nowMs - (last?.timeMs ?? 0);
    const speed = (from: Vec2, to: Vec2) => (last ? (1000 * distance(from, to)) / elapsedMs : 0);
    this.#samples.push({
      ...drawn,
      timeMs: nowMs,
      speed: speed(last?.position ?? drawn.position, drawn.position),
      trueSpeed: speed(this.server.poseAt(nowMs - elapsedMs).position, truth),
    });
    while (this.#samples[0] && nowMs - this.#samples[0].timeMs > plotMs) this.#samples.shift();
    this.#meter.add(drawn.position, nowMs, elapsedMs);
  }

  #point({ offsetX, offsetY }: PointerEvent): void {
    const view = fieldView({ x: this.#canvas.clientWidth, y: this.#canvas.clientHeight });
    const { x, y } = view.toWorld({ x: offsetX, y: offsetY });
    this.server.pointer = { x: within(x, field.left, field.right), y: within(y, field.top, field.bottom) };
  }
}
