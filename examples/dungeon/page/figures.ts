import type { Entity } from "tickwire";
import { create } from "../../web/dom.js";
import { tint } from "../../web/paint.js";
import { type Dungeon, fullHealth, type Item } from "../rules.js";

/** Colours and SVG paths, from back to front. A tile is 32 units across, and the origin is the figure's position. */
type Drawing = [colour: string, path: string][];

const disc = (x: number, y: number, r: number) =>
  `M${x - r} ${y}a${r} ${r} 0 1 0 ${2 * r} 0a${r} ${r} 0 1 0 ${-2 * r} 0`;
const shadow: Drawing = [["#00000055", "M-11 10a11 4 0 1 0 22 0a11 4 0 1 0-22 0"]];

const drawings: Record<Item | "slime" | "wraith", Drawing> = {
  coin: [
    ["#b87a1c", disc(0, 1, 8)],
    ["#ffd24d", disc(0, -1, 8)],
    ["#d99a26", "M0-6l3 5-3 5-3-5z"],
  ],
  potion: [
    ["#cfe6f0", `${disc(0, 3, 8)}M-3-9v7h6v-7z`],
    ["#f0405c", "M-6.5 2a6.5 7 0 0 0 13 0z"],
    ["#a06c3c", "M-4-12h8v4h-8z"],
  ],
  sword: [
    ["#e6eef5", "M0-15l3 4v16h-6v-16z"],
    ["#e0a840", "M-7 4h14v3h-5v7h-4v-7h-5z"],
  ],
  shield: [
    ["#cbd5e0", "M0-12l10 3q1 15-10 21q-11-6-10-21z"],
    ["#3f74d0", "M0-9l7 2q1 11-7 16q-8-5-7-16z"],
  ],
  slime: [
    ["#4fc15f", "M-13 7q0-18 13-18t13 18q0 4-13 4t-13-4"],
    ["#c4f7b8", disc(-5, -5, 2)],
    ["#12301c", disc(-4, 2, 2) + disc(5, 2, 2)],
  ],
  wraith: [
    ["#9a86d8", "M-11 10v-16q0-13 11-13t11 13v16l-5-5-6 6-6-6z"],
    ["#1c1330", disc(0, -7, 7.5)],
    ["#ff6a5c", disc(-3, -7, 1.8) + disc(3, -7, 1.8)],
  ],
};

const heroDrawing = (hue: number): Drawing => [
  [`hsl(${hue} 50% 40%)`, "M-11 10q1-16 11-16t11 16q-11 4-22 0"],
  ["#3a2616", "M-9.5 2h19v3h-19z"],
  [`hsl(${hue} 62% 56%)`, "M0-22q11 6 10 14t-10 7t-10-7t10-14"],
  ["#f7d3ac", disc(0, -8, 6)],
  ["#2a1c18", disc(-2.4, -8, 1.1) + disc(2.4, -8, 1.1)],
];

function paint(context: CanvasRenderingContext2D, drawing: Drawing): void {
  for (const [colour, path] of drawing) {
    context.fillStyle = colour;
    context.fill(new Path2D(path));
  }
}

function paintHealth(context: CanvasRenderingContext2D, share: number): void {
  paint(context, [
    ["#000000aa", "M-13-29h26v5h-26z"],
    [tint(120 * share, 1, 52), `M-12-28h${24 * share}v3H-12z`],
  ]);
}

function paintHero(context: CanvasRenderingContext2D, { id, health, swings }: Entity<Dungeon, "hero">): void {
  paint(context, heroDrawing((id * 137 + 90) % 360));
  paintHealth(context, health / fullHealth.hero);

  const effort = Math.sin(Math.PI * (swings % 1));
  context.rotate(2 * Math.PI * swings);
  paint(context, [[`rgb(255 245 220 / ${0.5 * effort})`, "M48 0A48 48 0 0 0-20-42Q24-36 24 0z"]]);
  context.translate(14 + 20 * effort, -4 * (1 - effort));
  context.rotate(0.3 + 1.3 * effort);
  paint(context, drawings.sword);
}

export function drawFigure(context: CanvasRenderingContext2D, figure: Entity<Dungeon>, nowMs: number): void {
  context.save();
  context.translate(figure.position.x, figure.position.y);
  context.scale(1 / 32, 1 / 32);
  paint(context, shadow);
  context.translate(0, Math.sin(nowMs / 220 + figure.id) - 1);
  if (figure.kind === "hero") paintHero(context, figure);
  if (figure.kind === "loot") paint(context, drawings[figure.stack.item]);
  if (figure.kind === "monster") {
    paint(context, drawings[figure.species]);
    if (figure.health < fullHealth[figure.species])
      paintHealth(context, figure.health / fullHealth[figure.species]);
  }
  context.restore();
}

export function iconOf(item: Item): HTMLCanvasElement {
  const canvas = Object.assign(create("canvas"), { width: 64, height: 64 });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.setTransform(2, 0, 0, 2, 32, 32);
  paint(context, drawings[item]);
  return canvas;
}
