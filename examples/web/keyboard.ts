import type { Vec2 } from "tickwire";
import { isForControl } from "./dom.js";

// Physical keys, so that the cluster keeps its place on other layouts, such as AZERTY.
const left = ["KeyA", "ArrowLeft"];
const right = ["KeyD", "ArrowRight"];
const up = ["KeyW", "ArrowUp"];
const down = ["KeyS", "ArrowDown"];
const steeringKeys = new Set([...left, ...right, ...up, ...down]);

/**
 * Calls `onMove` with the direction held, each axis -1, 0 or 1, whenever it may have changed. While `isSteering` gives
 * false, the keys are left to the browser.
 */
export function watchKeyboard(onMove: (move: Vec2) => void, isSteering = () => true): void {
  const held = new Set<string>();
  const pressed = (keys: string[]) => Number(keys.some((key) => held.has(key)));
  const report = () => onMove({ x: pressed(right) - pressed(left), y: pressed(down) - pressed(up) });

  addEventListener("keydown", (event) => {
    if (!steeringKeys.has(event.code) || event.ctrlKey || event.metaKey || event.altKey) return;
    if (isForControl(event) || !isSteering()) return;
    event.preventDefault();
    held.add(event.code);
    report();
  });
  addEventListener("keyup", (event) => {
    if (held.delete(event.code)) report();
  });
  // A key let go in another window sends no event here.
  addEventListener("blur", () => {
    held.clear();
    report();
  });
}
