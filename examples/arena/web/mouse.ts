import type { Vec2 } from "tickwire";

/** Follows a mouse or a pen over the canvas. */
export class Mouse {
  /** In the canvas's CSS pixels. Undefined until the mouse has moved, and once a finger has taken over. */
  position: Vec2 | undefined;

  constructor(canvas: HTMLCanvasElement, onTrigger: (held: boolean) => void) {
    const follow = ({ pointerType, offsetX, offsetY }: PointerEvent) => {
      this.position = pointerType === "touch" ? undefined : { x: offsetX, y: offsetY };
    };
    canvas.addEventListener("pointermove", follow);
    canvas.addEventListener("pointerdown", (event) => {
      follow(event);
      if (event.pointerType === "touch" || event.button !== 0) return;
      // So that aiming goes on, and the release is heard, beyond the canvas.
      canvas.setPointerCapture(event.pointerId);
      onTrigger(true);
    });
    canvas.addEventListener("lostpointercapture", ({ pointerType }) => {
      if (pointerType !== "touch") onTrigger(false);
    });
    canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  }
}
