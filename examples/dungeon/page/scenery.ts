import type { Vec2 } from "tickwire";
import { create } from "../../web/dom.js";
import { circle } from "../../web/paint.js";
import { distance, type Grid, sight, size } from "../grid.js";

export const tilePx = 48;
/** Light is painted coarsely, and stretching it softens the shadows. */
const lightPx = 10;
const rays = 360;

/** A canvas of the whole map, on which a unit is a tile. */
function layer(pixelsPerTile: number): CanvasRenderingContext2D {
  const canvas = Object.assign(create("canvas"), {
    width: size.x * pixelsPerTile,
    height: size.y * pixelsPerTile,
  });
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  context.scale(pixelsPerTile, pixelsPerTile);
  return context;
}

function paintTile(context: CanvasRenderingContext2D, grid: Grid, x: number, y: number): void {
  function box(colour: string, left = 0, top = 0, width = 1, height = 1): void {
    context.fillStyle = colour;
    context.fillRect(x + left, y + top, width, height);
  }
  // Varies the stones, and is the same in every window.
  const grain = (seed: number) => Math.abs(Math.sin(x * 12.9 + y * 78.2 + seed) * 437) % 1;

  if (grid.at(x, y) === "carpet") {
    box("#8c2637");
    box("#a33445", 0.25, 0.25, 0.5, 0.5);
    for (const side of [-1, 1]) {
      if (grid.at(x + side, y) !== "carpet") box("#d9a648", 0.46 + 0.46 * side, 0, 0.08, 1);
      if (grid.at(x, y + side) !== "carpet") box("#d9a648", 0, 0.46 + 0.46 * side, 1, 0.08);
    }
  } else if (grid.isOpen(x, y)) {
    box("#4b4852");
    box(`hsl(${grain(1) < 0.1 ? 30 : 250} 6% ${50 + 10 * grain(0)}%)`, 0.03, 0.03, 0.94, 0.94);
    box("#ffffff14", 0.03, 0.03, 0.94, 0.06);
    for (const seed of [2, 4]) box("#00000020", 0.8 * grain(seed), 0.9 * grain(seed + 1), 0.14, 0.06);
    if (!grid.isOpen(x, y - 1)) box("#00000048", 0, 0, 1, 0.25);
  } else if (grid.isOpen(x, y + 1)) {
    box("#3a3038");
    for (let brick = 0; brick < 8; brick++) {
      const [course, isRight] = [brick >> 1, brick % 2];
      const joint = course % 2 ? 0.35 : 0.65;
      const colour = `hsl(18 18% ${50 - 4 * course + 9 * grain(brick)}%)`;
      box(colour, isRight * joint + 0.02, course / 4 + 0.02, (isRight ? 1 - joint : joint) - 0.04, 0.21);
    }
    if (grid.at(x, y) === "torch") box("#2a1a12", 0.45, 0.45, 0.1, 0.4);
  } else {
    box("#25222e");
    if (grid.isOpen(x, y - 1)) box("#94817a", 0, 0, 1, 0.18);
    for (const side of [-1, 1]) if (grid.isOpen(x + side, y)) box("#94817a", 0.41 + 0.41 * side, 0, 0.18, 1);
  }
}

/** The map, painted once, under fog and torchlight that are painted for each frame. */
export class Scenery {
  readonly #stone = layer(tilePx);
  readonly #explored = layer(lightPx);
  readonly #light = layer(lightPx);
  readonly #torches: Vec2[] = [];
  readonly #grid: Grid;

  constructor(grid: Grid) {
    this.#grid = grid;
    this.#explored.fillStyle = "#0c0d18";
    this.#explored.fillRect(0, 0, size.x, size.y);
    this.#explored.fillStyle = "#2c3050";
    for (let y = 0; y < size.y; y++) {
      for (let x = 0; x < size.x; x++) {
        paintTile(this.#stone, grid, x, y);
        if (grid.at(x, y) === "torch") this.#torches.push({ x: x + 0.5, y: y + 0.35 });
      }
    }
  }

  draw(context: CanvasRenderingContext2D, eye: Vec2, nowMs: number): void {
    const view = new Path2D();
    for (let ray = 0; ray < rays; ray++) {
      const angle = (2 * Math.PI * ray) / rays;
      // Reaches into the wall, to light its face.
      const length = this.#grid.cast(eye, angle);
      const [dx, dy] = [Math.cos(angle), Math.sin(angle)];
      view.lineTo(eye.x + dx * (length + 0.4), eye.y + dy * (length + 0.4) + Math.min(dy, 0) * 0.7);
    }
    const torches = this.#torches.filter((torch) => distance(torch, eye) < sight);
    const flicker = ({ x }: Vec2) => 1 + 0.04 * Math.sin(nowMs / 90 + x) + 0.03 * Math.sin(nowMs / 37);

    this.#explored.fill(view);
    this.#light.globalCompositeOperation = "copy";
    this.#light.drawImage(this.#explored.canvas, 0, 0, size.x, size.y);
    this.#light.globalCompositeOperation = "screen";
    this.#shine(view, eye, sight, "#ffcc84");
    for (const torch of torches) this.#shine(view, torch, 3.5 * flicker(torch), "#ff9a38");

    context.drawImage(this.#stone.canvas, 0, 0, size.x, size.y);
    context.globalCompositeOperation = "multiply";
    context.drawImage(this.#light.canvas, 0, 0, size.x, size.y);
    context.globalCompositeOperation = "lighter";
    context.fillStyle = "#ff802870";
    for (const torch of torches.filter(({ x, y }) => this.#grid.isInSight(eye, { x, y: y + 1 }))) {
      for (const radius of [0.2, 0.14, 0.1, 0.07]) {
        circle(context, torch, radius * flicker(torch) ** 2);
        context.fill();
      }
    }
    context.globalCompositeOperation = "source-over";
  }

  #shine(view: Path2D, { x, y }: Vec2, radius: number, colour: string): void {
    const glow = this.#light.createRadialGradient(x, y, 0, x, y, radius);
    glow.addColorStop(0, colour);
    glow.addColorStop(0.45, `${colour}a0`);
    glow.addColorStop(1, `${colour}00`);
    this.#light.fillStyle = glow;
    this.#light.fill(view);
  }
}
