import type { Vec2 } from "tickwire";
import type { Frame } from "../../web/canvas.js";
import { circle, drawGrid, drawMarker, tint } from "../../web/paint.js";
import { View } from "../../web/view.js";
import { field } from "./motions.js";
import type { Pose } from "./server.js";
import type { Drawn } from "./smoothers.js";

/** What one smoother drew in one frame. Speeds are in metres a second. */
export interface Sample extends Drawn {
  timeMs: number;
  speed: number;
  trueSpeed: number;
}

export const plotMs = 3000;
const trailMs = 1600;
const markerRadius = 0.42;
const plotHeightPx = 46;
const plotGapPx = 8;
const captionHeightPx = 16;
const topSpeed = 24;
const [ghostColour, mutedColour] = ["#e4eaf6b0", "#8f9dbb"];

/** The field takes what the two plots leave of a canvas. */
export function fieldView(screen: Vec2): View {
  return new View(field, { x: screen.x, y: screen.y - plotHeightPx }, 3);
}

function drawField({ context, screen, nowMs }: Frame, samples: Sample[], truth: Pose, hue: number): void {
  const view = fieldView(screen);
  const radius = markerRadius * view.pixelsPerMetre;
  drawGrid(context, view, field, 1.5, "#7f9cf514");
  view.inWorld(context, () => {
    context.beginPath();
    context.roundRect(field.left, field.top, field.right - field.left, field.bottom - field.top, 0.4);
    context.strokeStyle = "#7189c955";
    context.lineWidth = 0.06;
    context.stroke();
  });

  context.fillStyle = tint(hue);
  for (const { timeMs, position } of samples) {
    const strength = 1 - (nowMs - timeMs) / trailMs;
    if (strength <= 0) continue;
    context.globalAlpha = strength;
    circle(context, view.toScreen(position), 0.18 * radius);
    context.fill();
  }
  context.globalAlpha = 1;

  context.strokeStyle = ghostColour;
  context.lineWidth = 1.5;
  circle(context, view.toScreen(truth.position), radius + 1.5);
  context.stroke();

  const { position, heading } = samples.at(-1) ?? truth;
  drawMarker(context, { position: view.toScreen(position), heading }, radius, hue);
}

/** A captioned strip in one half of the canvas's foot. Time runs to the right. */
class Plot {
  readonly #left: number;
  readonly #top: number;
  readonly #width: number;

  constructor(
    readonly frame: Frame,
    readonly samples: Sample[],
    side: "left" | "right",
  ) {
    this.#width = (frame.screen.x - plotGapPx) / 2;
    this.#left = side === "left" ? 0 : this.#width + plotGapPx;
    this.#top = frame.screen.y - plotHeightPx;
  }

  caption(text: string): void {
    const { context } = this.frame;
    context.fillStyle = "#0a0f1d";
    context.fillRect(this.#left, this.#top + captionHeightPx, this.#width, plotHeightPx - captionHeightPx);
    context.fillStyle = mutedColour;
    context.font = "10px system-ui, sans-serif";
    context.fillText(text, this.#left, this.#top + captionHeightPx - 4);
  }

  /** `heightOf` gives 0 for the bottom and 1 for the top. More is cut off. */
  line(colour: string, heightOf: (sample: Sample) => number): void {
    const { context, nowMs } = this.frame;
    const range = plotHeightPx - captionHeightPx - 2;
    context.beginPath();
    for (const sample of this.samples) {
      const x = this.#left + this.#width * (1 - (nowMs - sample.timeMs) / plotMs);
      context.lineTo(x, this.#top + plotHeightPx - 1 - range * Math.min(heightOf(sample), 1));
    }
    context.strokeStyle = colour;
    context.lineWidth = 1;
    context.stroke();
  }
}

export function drawPicture(frame: Frame, samples: Sample[], truth: Pose, hue: number): void {
  drawField(frame, samples, truth, hue);

  const speed = new Plot(frame, samples, "left");
  speed.caption("Drawn speed");
  speed.line(`${mutedColour}80`, (sample) => sample.trueSpeed / topSpeed);
  speed.line(tint(hue), (sample) => sample.speed / topSpeed);

  const buffer = new Plot(frame, samples, "right");
  const depth = samples.at(-1)?.bufferDepth;
  buffer.caption(depth === undefined ? "No buffer" : `Buffer: ${depth}`);
  if (depth === undefined) return;
  const deepest = Math.max(4, ...samples.map((sample) => sample.bufferDepth ?? 0));
  buffer.line(tint(hue), (sample) => (sample.bufferDepth ?? 0) / deepest);
}
