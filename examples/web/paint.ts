import type { Vec2 } from "tickwire";
import type { Area, View } from "./view.js";

export function tint(hue: number, alpha = 1, lightness = 64): string {
  return `hsl(${hue} 88% ${lightness}% / ${alpha})`;
}

export function circle(context: CanvasRenderingContext2D, { x, y }: Vec2, radius: number): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
}

/** Adds a line to the present path. */
export function line(context: CanvasRenderingContext2D, from: Vec2, to: Vec2): void {
  context.moveTo(from.x, from.y);
  context.lineTo(to.x, to.y);
}

function drawGlow(context: CanvasRenderingContext2D, at: Vec2, radius: number, hue: number): void {
  const glow = context.createRadialGradient(at.x, at.y, 0, at.x, at.y, radius);
  glow.addColorStop(0, tint(hue, 0.45));
  glow.addColorStop(0.5, tint(hue, 0.12));
  glow.addColorStop(1, tint(hue, 0));
  context.fillStyle = glow;
  circle(context, at, radius);
  context.fill();
}

/** A glowing disc with an arrowhead that points along its heading. */
export function drawMarker(
  context: CanvasRenderingContext2D,
  { position, heading }: { position: Vec2; heading: number },
  radius: number,
  hue: number,
): void {
  const centre = { x: 0, y: 0 };
  context.save();
  context.translate(position.x, position.y);
  context.scale(radius, radius);
  drawGlow(context, centre, 3, hue);

  const shading = context.createLinearGradient(0, -1, 0, 1);
  shading.addColorStop(0, tint(hue, 1, 76));
  shading.addColorStop(1, tint(hue, 1, 52));
  context.fillStyle = shading;
  circle(context, centre, 1);
  context.fill();

  context.rotate(heading);
  context.fillStyle = "#0a1020";
  context.beginPath();
  context.moveTo(0.72, 0);
  context.lineTo(-0.4, 0.52);
  context.lineTo(-0.14, 0);
  context.lineTo(-0.4, -0.52);
  context.fill();
  context.restore();
}

/** Hairlines at every multiple of `spacing` metres inside the area. */
export function drawGrid(
  context: CanvasRenderingContext2D,
  view: View,
  area: Area,
  spacing: number,
  colour: string,
): void {
  const from = view.toScreen({ x: area.left, y: area.top });
  const to = view.toScreen({ x: area.right, y: area.bottom });
  context.fillStyle = colour;
  for (let line = Math.floor(area.left / spacing) + 1; line * spacing < area.right; line++) {
    context.fillRect(view.toScreen({ x: line * spacing, y: 0 }).x - 0.5, from.y, 1, to.y - from.y);
  }
  for (let line = Math.floor(area.top / spacing) + 1; line * spacing < area.bottom; line++) {
    context.fillRect(from.x, view.toScreen({ x: 0, y: line * spacing }).y - 0.5, to.x - from.x, 1);
  }
}
