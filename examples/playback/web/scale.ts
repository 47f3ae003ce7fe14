import { drawLabel } from "../../web/labels.js";
import { drawGrid } from "../../web/paint.js";
import type { View } from "../../web/view.js";

const shortestBarPx = 60;
const insetPx = 20;

/** The least of 1, 2, 5, 10, 20... times a power of ten that is at least `length`. */
function roundUp(length: number): number {
  const power = 10 ** Math.floor(Math.log10(length));
  return power * ([1, 2, 5].find((factor) => factor * power >= length) ?? 10);
}

function describe(metres: number): string {
  if (metres < 1) return `${Math.round(metres * 100)} cm`;
  return metres < 1000 ? `${metres} m` : `${metres / 1000} km`;
}

/** A grid over the whole screen, and a bar that tells the size of its squares. */
export function drawScale(context: CanvasRenderingContext2D, view: View): void {
  const metres = roundUp(shortestBarPx / view.pixelsPerMetre);
  const from = view.toWorld({ x: 0, y: 0 });
  const to = view.toWorld(view.screen);
  drawGrid(context, view, { left: from.x, top: from.y, right: to.x, bottom: to.y }, metres, "#7f9cf517");

  const length = metres * view.pixelsPerMetre;
  const y = view.screen.y - insetPx;
  context.strokeStyle = "#8f9dbb";
  context.lineWidth = 1.5;
  context.beginPath();
  context.moveTo(insetPx, y - 6);
  context.lineTo(insetPx, y);
  context.lineTo(insetPx + length, y);
  context.lineTo(insetPx + length, y - 6);
  context.stroke();
  drawLabel(context, view, describe(metres), { x: insetPx + length / 2, y: y - 5 }, "#8f9dbb");
}
