import { circle, drawLabel, drawMarker, tint } from "../../web/paint.js";
import type { View } from "../../web/view.js";
import { type Fighter, fighterRadius } from "./game.js";

const ringRadius = 1.45 * fighterRadius;

export function drawFighter(
  context: CanvasRenderingContext2D,
  view: View,
  fighter: Fighter,
  own: boolean,
): void {
  view.inWorld(context, () => {
    drawMarker(context, fighter, fighterRadius, fighter.hue);
    if (!own) return;
    context.strokeStyle = "#fff";
    context.lineWidth = 0.08;
    circle(context, fighter.position, ringRadius);
    context.stroke();
  });
}

export function drawName(
  context: CanvasRenderingContext2D,
  view: View,
  fighter: Fighter,
  own: boolean,
): void {
  const above = view.toScreen({ x: fighter.position.x, y: fighter.position.y - ringRadius - 0.1 });
  if (own) drawLabel(context, view, `${fighter.name} (you)`, above, "#fff");
  else drawLabel(context, view, fighter.name, above, fighter.bot ? "#8f9dbb" : tint(fighter.hue, 1, 80));
}
