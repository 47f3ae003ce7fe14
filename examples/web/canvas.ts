import type { Vec2 } from "tickwire";

export interface Frame {
  /** Cleared, and in CSS pixels. */
  context: CanvasRenderingContext2D;
  /** The canvas's size in CSS pixels. */
  screen: Vec2;
  /** On the clock of `performance.now()`. */
  nowMs: number;
}

/** Calls `draw` for each frame of the display, with one pixel of the canvas to each pixel of the device. */
export function animate(canvas: HTMLCanvasElement, draw: (frame: Frame) => void): void {
  const context = canvas.getContext("2d");
  if (!context) throw new Error("this browser has no 2D canvas");

  const onFrame = (nowMs: number) => {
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
    draw({ context, screen, nowMs });
    requestAnimationFrame(onFrame);
  };
  requestAnimationFrame(onFrame);
}
