import type { Entity, Scene, Vec2 } from "tickwire";
import type { Frame } from "../../web/canvas.js";
import { drawLabelsAbove, type Label } from "../../web/labels.js";
import { ballRadius, footballerRadius, reach } from "../pitch.js";
import type { Football } from "../schema.js";
import { distance, length, plus, towards } from "../vectors.js";
import { type Context, colours, fillCircle, strokeCircle } from "./paint.js";

const trailMs = 160;
/** Metres between two patches of the ball. */
const patchPitch = 0.46;

let trail: (Vec2 & { nowMs: number; teleports: number })[] = [];

function drawShadow(context: Context, position: Vec2, radius: number): void {
  fillCircle(context, plus(position, { x: 0.1, y: 0.14 }), radius, "#00000045");
}

function drawTrail(
  context: Context,
  { position, velocity, teleports }: Entity<Football, "ball">,
  nowMs: number,
) {
  trail = trail.filter((point) => nowMs - point.nowMs < trailMs && point.teleports === teleports);
  trail.push({ ...position, nowMs, teleports });
  context.lineCap = "round";
  context.strokeStyle = `rgb(255 255 255 / ${length(velocity) / 150})`;
  for (const [index, from] of trail.entries()) {
    context.lineWidth = 2 * ballRadius * (1 - (nowMs - from.nowMs) / trailMs);
    context.beginPath();
    for (const { x, y } of trail.slice(index)) context.lineTo(x, y);
    context.stroke();
  }
}

/** The patches slide across the ball as it moves, and shrink towards its rim, so that it seems to roll. */
function drawBall(context: Context, { position }: Entity<Football, "ball">): void {
  drawShadow(context, position, ballRadius);
  fillCircle(context, position, ballRadius, "white");
  context.save();
  context.clip();
  const slide = { x: (position.x / 2) % patchPitch, y: (position.y / 2) % patchPitch };
  for (let column = -2; column <= 2; column++) {
    for (let row = -2; row <= 2; row++) {
      const offset = plus(slide, { x: column, y: row }, patchPitch);
      const size = 0.14 - 0.1 * length(offset);
      if (size > 0.08) fillCircle(context, plus(position, offset, 0.8), size, "#1b2430");
    }
  }
  context.restore();
  strokeCircle(context, position, ballRadius - 0.02, "#1b2430", 0.05);
}

function drawFootballer(
  context: Context,
  { position, team, isBot }: Entity<Football, "footballer">,
  ball: Vec2,
) {
  drawShadow(context, position, footballerRadius);
  fillCircle(context, position, footballerRadius, colours[team]);
  strokeCircle(context, position, footballerRadius - 0.04, "#0a141dcc", 0.08);
  const gaze = towards(position, ball);
  for (const side of [-1, 1]) {
    const eye = plus(plus(position, gaze, 0.26), { x: -gaze.y, y: gaze.x }, side * 0.21);
    fillCircle(context, eye, 0.17, isBot ? "#0a141d" : "white");
    fillCircle(context, plus(eye, gaze, 0.06), 0.085, isBot ? "#8ff7ff" : "#0a141d");
  }
}

export function drawFigures(frame: Frame, scene: Scene<Football>, avatar: number): void {
  const { context, nowMs } = frame;
  const ball = scene.entities.find((entity) => entity.kind === "ball");
  if (!ball) return;
  drawTrail(context, ball, nowMs);
  const names: Label[] = [];
  for (const entity of scene.entities) {
    if (entity.kind !== "footballer") continue;
    const { position } = entity;
    const isOwn = entity.id === avatar;
    if (isOwn) {
      const isInReach = distance(position, ball.position) <= reach;
      strokeCircle(context, position, footballerRadius + 0.2, colours.own, isInReach ? 0.2 : 0.08);
    }
    drawFootballer(context, entity, ball.position);
    names.push({ text: entity.name, at: position, colour: isOwn ? colours.own : "white" });
  }
  drawLabelsAbove(frame, names, footballerRadius + 0.3);
  drawBall(context, ball);
}
