import type { Vec2 } from "tickwire";
import { find } from "./dom.js";

const reachPx = 44;
/** A thumb that rests within this share of the reach does nothing. */
const deadZone = 0.2;

/**
 * Makes a thumbstick of a zone of the screen. It is centred wherever a finger comes down, and calls `onTilt`
 * with a vector no longer than 1, or with undefined when at rest. `onHold` hears of the finger's coming and going.
 */
export function watchStick(
  selector: string,
  onTilt: (tilt: Vec2 | undefined) => void,
  onHold?: (isHeld: boolean) => void,
): void {
  const zone = find(selector);
  const base = find(`${selector} .stick`);
  const knob = find(`${selector} .knob`);
  let finger: PointerEvent | undefined;

  zone.addEventListener("pointerdown", (event) => {
    if (finger) return;
    finger = event;
    zone.setPointerCapture(event.pointerId);
    Object.assign(base.style, { left: `${event.offsetX}px`, top: `${event.offsetY}px` });
    onHold?.(true);
  });
  zone.addEventListener("pointermove", ({ pointerId, clientX, clientY }) => {
    if (pointerId !== finger?.pointerId) return;
    const offset = { x: clientX - finger.clientX, y: clientY - finger.clientY };
    const distancePx = Math.hypot(offset.x, offset.y);
    const scale = Math.max(distancePx, reachPx);
    const tilt = { x: offset.x / scale, y: offset.y / scale };
    knob.style.translate = `${tilt.x * reachPx}px ${tilt.y * reachPx}px`;
    onTilt(distancePx > deadZone * reachPx ? tilt : undefined);
  });
  zone.addEventListener("lostpointercapture", ({ pointerId }) => {
    if (pointerId !== finger?.pointerId) return;
    finger = undefined;
    Object.assign(base.style, { left: "", top: "" });
    knob.style.translate = "";
    onTilt(undefined);
    onHold?.(false);
  });
}

/** Calls `onHold` when a finger comes down on a button, and when it lifts or slides off. */
export function watchButton(selector: string, onHold: (isHeld: boolean) => void): void {
  find(selector).addEventListener("pointerdown", () => onHold(true));
  find(selector).addEventListener("pointerleave", () => onHold(false));
}
