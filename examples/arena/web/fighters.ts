import type { Vec2 } from "tickwire";
import type { Label } from "../../web/labels.js";
import { circle, drawMarker, line, tint } from "../../web/paint.js";
import type { View } from "../../web/view.js";
import { type Fighter, fighterRadius, fullHealth } from "./game.js";
import { along } from "./geometry.js";

const ringRadius = 1.45 * fighterRadius;
const shieldRadius = 1.9 * fighterRadius;
const healthBar = { width: 1.4, height: 0.16, below: ringRadius + 0.2 };

export function muzzleOf(position: Vec2, heading: number): Vec2 {
  return along(position, heading, 1.7 * fighterRadius);
}

function drawBarrel(context: CanvasRenderingContext2D, { position, heading, hue }: Fighter): void {
  context.beginPath();
  line(context, position, muzzleOf(position, heading));
  context.strokeStyle = tint(hue, 1, 82);
  context.lineWidth = 0.22;
  context.stroke();
}

function drawShield(context: CanvasRenderingContext2D, { position }: Fighter): void {
  circle(context, position, shieldRadius);
  context.fillStyle = "#7dd3fc2e";
  context.fill();
  context.strokeStyle = "#7dd3fcbb";
  context.lineWidth = 0.06;
  context.stroke();
}

function drawHealth(context: CanvasRenderingContext2D, { position, health }: Fighter): void {
  const { width, height, below } = healthBar;
  const share = health / fullHealth;
  context.fillStyle = "#46527399";
  context.fillRect(position.x - width / 2, position.y + below, width, height);
  // From red to green.
  context.fillStyle = tint(140 * share, 1, 58);
  context.fillRect(position.x - width / 2, position.y + below, width * share, height);
}

export function drawFighter(
  context: CanvasRenderingContext2D,
  view: View,
  fighter: Fighter,
  own: boolean,
): void {
  view.inWorld(context, () => {
    if (fighter.away) context.globalAlpha = 0.35;
    drawBarrel(context, fighter);
    drawMarker(context, fighter, fighterRadius, fighter.hue);
    drawHealth(context, fighter);
    if (fighter.shielded) drawShield(context, fighter);
    if (!own) return;
    context.strokeStyle = "#fff";
    context.lineWidth = 0.08;
    circle(context, fighter.position, ringRadius);
    context.stroke();
  });
}

/** Labels stay on the screen, so in a close-up they point to the fighters beyond its sides. */
function withArrow(text: string, { x, y }: Vec2, screen: Vec2): string {
  if (x < 0) return `← ${text}`;
  if (x > screen.x) return `${text} →`;
  if (y < 0) return `${text} ↑`;
  return y > screen.y ? `${text} ↓` : text;
}

export function labelOf(view: View, { position, name, hue, bot, away }: Fighter, own: boolean): Label {
  const at = view.toScreen({ x: position.x, y: position.y - ringRadius - 0.1 });
  if (own) return { text: `${name} (you)`, at, colour: "#fff" };
  const text = withArrow(away ? `${name} (away)` : name, view.toScreen(position), view.screen);
  return { text, at, colour: bot ? "#8f9dbb" : tint(hue, 1, 80) };
}
