import type { Client, Vec2 } from "tickwire";
import type { Bumpers } from "../schema.ts";

/** How far to drag for full thrust. */
const dragPixels = 40;

export function watchControls(client: Client<Bumpers>): void {
  const held = new Set<string>();
  const isHeld = (...codes: string[]) => Number(codes.some((code) => held.has(code)));
  const sendKeys = () =>
    client.setInput({
      move: {
        x: isHeld("ArrowRight", "KeyD") - isHeld("ArrowLeft", "KeyA"),
        y: isHeld("ArrowDown", "KeyS") - isHeld("ArrowUp", "KeyW"),
      },
    });
  addEventListener("keydown", ({ code }) => {
    held.add(code);
    sendKeys();
    if (code === "Space") client.press("dash");
  });
  addEventListener("keyup", ({ code }) => {
    held.delete(code);
    sendKeys();
  });
  addEventListener("blur", () => {
    held.clear();
    sendKeys();
  });

  const canvas = document.querySelector("canvas") as HTMLCanvasElement;
  let start: Vec2 = { x: 0, y: 0 };
  canvas.addEventListener("pointerdown", ({ pointerId, x, y }) => {
    canvas.setPointerCapture(pointerId);
    start = { x, y };
  });
  canvas.addEventListener("pointermove", ({ pointerId, x, y }) => {
    if (!canvas.hasPointerCapture(pointerId)) return;
    const reach = Math.max(dragPixels, Math.hypot(x - start.x, y - start.y));
    client.setInput({ move: { x: (x - start.x) / reach, y: (y - start.y) / reach } });
  });
  canvas.addEventListener("lostpointercapture", sendKeys);
  document.querySelector("#dash")?.addEventListener("pointerdown", () => client.press("dash"));
}
