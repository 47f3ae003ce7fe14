import type { Vec2 } from "tickwire";

export interface Frame {
  /** Cleared, and in CSS pixels. */
  context: CanvasRenderingContext2D;
  /** The canvas's size in CSS pixels. */
  screen: Vec2;
  /** On the clock of `performance.now()`. */
  nowMs: number;
}

/** Clears the canvas, and gives it one pixel to each pixel of the device. */
export function beginFrame(canvas: HTMLCanvasElement, nowMs: number): Frame {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser has no 2D canvas");

  // Read on every frame, since zooming or moving to another monitor changes the ratio.
  const ratio = devicePixelRatio;
  const screen = { x: canvas.clientWidth, y: canvas.clientHeight };
  const width = Math.round(screen.x * ratio);
  const height = Math.round(screen.y * ratio);
  if (canvas.width !== width) canvas.width = width;
  if (canvas.height !== height) canvas.height = height;

  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.scale(ratio, ratio);
  return { context, screen, nowMs };
}

/** Calls `draw` for each frame of the display. */
export function animate(canvas: HTMLCanvasElement, draw: (frame: Frame) => void): void {
  requestAnimationFrame(function onFrame(nowMs) {
    draw(beginFrame(canvas, nowMs));
    requestAnimationFrame(onFrame);
  });
}
