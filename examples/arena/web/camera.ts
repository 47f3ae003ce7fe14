import type { Vec2 } from "tickwire";
import { View } from "../../web/view.js";
import { fieldArea } from "./field.js";

const marginPx = 16;
/** At a smaller scale, fighters are too small to aim at with a thumb. */
const closeUpPixelsPerMetre = 21;

/** Shows the whole field, or, given a focus on a small screen, the part around the focus. */
export function frameField(size: Vec2, screen: Vec2, focus?: Vec2): View {
  const whole = new View(fieldArea(size), screen, marginPx);
  if (!focus || whole.pixelsPerMetre >= closeUpPixelsPerMetre) return whole;

  const range = (axis: keyof Vec2) => {
    const length = Math.min((screen[axis] - 2 * marginPx) / closeUpPixelsPerMetre, size[axis]);
    const start = Math.min(Math.max(focus[axis] - length / 2, 0), size[axis] - length);
    return [start, start + length] as const;
  };
  const [left, right] = range("x");
  const [top, bottom] = range("y");
  return new View({ left, top, right, bottom }, screen, marginPx);
}
