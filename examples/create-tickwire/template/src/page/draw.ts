import type { Entity, Scene, Vec2 } from "tickwire";
import { dashFrames, puckRadius, rinkRadius, winningScore } from "../rules.ts";
import type { Bumpers } from "../schema.ts";
import { palette } from "./palette.ts";

const canvas = document.querySelector("canvas") as HTMLCanvasElement;
const context = canvas.getContext("2d") as CanvasRenderingContext2D;

const rippleMs = 500;
let ripples: { position: Vec2; color: string; size: number; startMs: number }[] = [];

export function draw(scene: Scene<Bumpers>, avatar: number, nowMs: number): void {
  fitRink();
  drawRink();
  for (const entity of scene.entities) {
    if (entity.kind === "star") drawStar(entity.position, nowMs);
    if (entity.kind === "puck") drawPuck(entity, entity.id === avatar, scene.time);
  }

  const ripple = (position: Vec2, color: string, size: number) =>
    ripples.push({ position, color, size, startMs: nowMs });
  for (const event of scene.events) {
    if (event.kind === "bump") ripple(event.position, "#fff", 2.5);
    if (event.kind === "pickUp") ripple(event.position, palette[event.color], 2.5);
    if (event.kind === "fall") ripple(event.position, palette[event.color], 5);
  }
  ripples = ripples.filter(({ startMs }) => nowMs < startMs + rippleMs);
  for (const { position, color, size, startMs } of ripples) {
    const age = (nowMs - startMs) / rippleMs;
    ring(position, size * Math.sqrt(age), color, 0.3 * (1 - age));
  }
}

/** Clears the canvas, and lets the rest draw in the rules' units, around the centre of the rink. */
function fitRink(): void {
  canvas.width = canvas.clientWidth * devicePixelRatio;
  canvas.height = canvas.clientHeight * devicePixelRatio;
  const scale = Math.min(canvas.width / 2.2, canvas.height / 2.5) / rinkRadius;
  context.setTransform(scale, 0, 0, scale, canvas.width / 2, canvas.height / 2);
  context.lineCap = context.lineJoin = "round";
  context.textAlign = "center";
  context.font = "600 26px system-ui, sans-serif";
}

function drawRink(): void {
  const centre = { x: 0, y: 0 };
  disc({ x: 0, y: 0.5 }, rinkRadius, "#060918");
  disc(centre, rinkRadius, "#1b2550");
  for (const share of [0.2, 0.6]) ring(centre, rinkRadius * share, "#2a3772", 0.06);
  ring(centre, rinkRadius, "#6f8bff30", 0.6);
  ring(centre, rinkRadius, "#8fa5ff", 0.12);
  label({ x: 0, y: rinkRadius * 0.82 }, `First to ${winningScore}`, "#8493d6");
}

function drawStar(position: Vec2, nowMs: number): void {
  disc(position, 0.95 + 0.1 * Math.sin(nowMs / 200), "#ffe06618");
  context.beginPath();
  for (let corner = 0; corner < 10; corner++) {
    const angle = (corner * Math.PI) / 5 + nowMs / 900;
    const reach = corner % 2 === 0 ? 0.65 : 0.3;
    context.lineTo(position.x + reach * Math.cos(angle), position.y + reach * Math.sin(angle));
  }
  context.fillStyle = "#ffe066";
  context.fill();
}

function drawPuck(puck: Entity<Bumpers, "puck">, isOwn: boolean, frame: number): void {
  const { position, velocity } = puck;
  const color = palette[puck.color];
  const ahead = (seconds: number, x = 0, y = 0) => ({
    x: position.x + velocity.x * seconds + x,
    y: position.y + velocity.y * seconds + y,
  });
  for (const seconds of [-0.03, -0.06, -0.09])
    disc(ahead(seconds), puckRadius * (1 + 3 * seconds), `${color}30`);
  disc(position, puckRadius, color);
  for (const side of [-0.25, 0.25]) disc(ahead(0.015, side, -0.1), 0.12, "#0d1230");

  const charge = 1 - Math.max(0, puck.dashAt - frame) / dashFrames;
  if (isOwn) ring(position, puckRadius + 0.2, "#fff", 0.08, Math.max(0, charge));
  label(ahead(0, 0, -puckRadius - 0.5), isOwn ? "You" : puck.color, "#e8ecff");
}

function label({ x, y }: Vec2, text: string, color: string): void {
  context.save();
  context.transform(1 / 40, 0, 0, 1 / 40, x, y); // Browsers lay out tiny fonts badly.
  context.fillStyle = color;
  context.fillText(text, 0, 0);
  context.restore();
}

function disc({ x, y }: Vec2, radius: number, color: string): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI);
  context.fillStyle = color;
  context.fill();
}

function ring({ x, y }: Vec2, radius: number, color: string, width: number, turns = 1): void {
  context.beginPath();
  context.arc(x, y, radius, 0, 2 * Math.PI * turns);
  context.strokeStyle = color;
  context.lineWidth = width;
  context.stroke();
}
