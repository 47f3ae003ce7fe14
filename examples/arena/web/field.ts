import type { Vec2 } from "tickwire";
import { circle, drawGrid } from "../../web/paint.js";
import type { Area, View } from "../../web/view.js";
import type { Pickup, Wall } from "./game.js";

export function fieldArea(size: Vec2): Area {
  return { left: 0, top: 0, right: size.x, bottom: size.y };
}

export function drawFloor(context: CanvasRenderingContext2D, view: View, size: Vec2): void {
  drawGrid(context, view, fieldArea(size), 1, "#7f9cf50d");
  drawGrid(context, view, fieldArea(size), 4, "#7f9cf514");
  view.inWorld(context, () => {
    context.strokeStyle = "#5eead41c";
    context.lineWidth = 0.08;
    circle(context, { x: size.x / 2, y: size.y / 2 }, size.y / 6);
    context.stroke();

    context.beginPath();
    context.roundRect(-0.05, -0.05, size.x + 0.1, size.y + 0.1, 0.4);
    context.fillStyle = "#3b5bb514";
    context.fill();
    // Wide faint strokes make the glow: a blurred shadow this large is slow without a GPU.
    for (const width of [0.7, 0.45, 0.25]) {
      context.strokeStyle = "#5eead40d";
      context.lineWidth = width;
      context.stroke();
    }
    context.strokeStyle = "#5eead499";
    context.lineWidth = 0.06;
    context.stroke();
  });
}

function outline(context: CanvasRenderingContext2D, { position, size }: Wall, shift: number): void {
  context.beginPath();
  context.roundRect(
    position.x - size.x / 2 + shift / 2,
    position.y - size.y / 2 + shift,
    size.x,
    size.y,
    0.14,
  );
}

export function drawWalls(context: CanvasRenderingContext2D, view: View, walls: readonly Wall[]): void {
  view.inWorld(context, () => {
    context.fillStyle = "#02040a47";
    for (const wall of walls) {
      for (const shift of [0.15, 0.3]) {
        outline(context, wall, shift);
        context.fill();
      }
    }
    // Filling after all the strokes hides the edges where walls meet.
    context.strokeStyle = "#7189c9";
    context.lineWidth = 0.09;
    for (const wall of walls) {
      outline(context, wall, 0);
      context.stroke();
    }
    context.fillStyle = "#2a3860";
    for (const wall of walls) {
      outline(context, wall, 0);
      context.fill();
    }
  });
}

export function drawPickup(
  context: CanvasRenderingContext2D,
  view: View,
  { position }: Pickup,
  nowMs: number,
): void {
  view.inWorld(context, () => {
    context.translate(position.x, position.y);
    context.fillStyle = "#4ade8021";
    circle(context, { x: 0, y: 0 }, 0.72 + 0.1 * Math.sin(nowMs / 260));
    context.fill();
    context.fillStyle = "#4ade80";
    context.fillRect(-0.36, -0.12, 0.72, 0.24);
    context.fillRect(-0.12, -0.36, 0.24, 0.72);
  });
}
