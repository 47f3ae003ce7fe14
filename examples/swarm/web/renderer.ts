import type { Columns, Scene, Vec2 } from "tickwire";
import type { Frame } from "../../web/canvas.js";
import { drawLabel } from "../../web/labels.js";
import { circle, drawGrid, tint } from "../../web/paint.js";
import { Trails } from "../../web/trails.js";
import { type Area, View } from "../../web/view.js";
import { type Fish, type Hunter, hunterHue, type Swarm } from "./game.js";

/** Fish fade out over this outer share of the view, so that none is seen to appear. */
const dusk = 0.14;
const fadeInMs = 250;
const splashMs = 700;
const gridMetres = 10;

/** Cool colours, which leave the warm ones to the hunters, and which differ between neighbouring schools. */
export const hueOf = (school: number) => 130 + ((school * 67) % 190);

export function around({ x, y }: Vec2, reach: number): Area {
  return { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach };
}

/** Draws in metres. Each swimmer's tail beats with its own phase. */
function drawSwimmer(
  { context, nowMs }: Frame,
  id: number,
  x: number,
  y: number,
  heading: number,
  size: number,
): void {
  const beat = 0.22 * Math.sin(nowMs / (70 * Math.sqrt(size)) + id);
  context.save();
  context.translate(x, y);
  context.rotate(heading);
  context.scale(size, size);
  context.beginPath();
  context.moveTo(0.8, 0);
  context.quadraticCurveTo(0.45, 0.62, -0.65, 0.03 + beat / 2);
  context.lineTo(-1.1, beat + 0.28);
  context.lineTo(-0.95, beat);
  context.lineTo(-1.1, beat - 0.28);
  context.lineTo(-0.65, -0.03 + beat / 2);
  context.quadraticCurveTo(0.45, -0.62, 0.8, 0);
  context.fill();
  context.restore();
}

/** Draws the circle of sea that the camera has in view. */
export class Renderer {
  /** As last drawn. */
  pixelsPerMetre = 1;
  readonly #trails = new Trails(1500);
  /** When each fish came into the scene. A camera that flies fast gets them well inside its circle. */
  readonly #arrivals = new Map<number, number>();
  #splashes: { fish: Fish; atMs: number }[] = [];

  constructor(readonly radius: number) {}

  draw(frame: Frame, scene: Scene<Swarm>, camera: Vec2): void {
    const { context, screen, nowMs } = frame;
    const view = new View(around(camera, this.radius), screen, 6);
    this.pixelsPerMetre = view.pixelsPerMetre;
    this.#remember(scene, nowMs);
    const hunters = scene.entities.filter((entity) => entity.kind === "hunter");
    this.#trails.update(hunters, nowMs);

    this.#drawWater(context, view, camera);
    view.inWorld(context, () => {
      this.#drawFish(frame, scene.columns("fish"), camera);
      this.#drawSplashes(frame);
    });
    for (const hunter of hunters) this.#drawHunter(frame, view, hunter);
  }

  #remember({ spawned, despawned, leftView, resynced }: Scene<Swarm>, nowMs: number): void {
    if (resynced) this.#trails.clear();
    for (const { id } of [...despawned, ...leftView]) this.#arrivals.delete(id);
    for (const { id } of spawned) this.#arrivals.set(id, nowMs);
    this.#splashes = this.#splashes.filter(({ atMs }) => nowMs - atMs < splashMs);
    // These fish were caught. Fish that only swam away are in `leftView`.
    for (const fish of despawned) if (fish.kind === "fish") this.#splashes.push({ fish, atMs: nowMs });
  }

  #drawWater(context: CanvasRenderingContext2D, view: View, camera: Vec2): void {
    const from = view.toWorld({ x: 0, y: 0 });
    const to = view.toWorld(view.screen);
    drawGrid(
      context,
      view,
      { left: from.x, top: from.y, right: to.x, bottom: to.y },
      gridMetres,
      "#7f9cf512",
    );
    circle(context, view.toScreen(camera), this.radius * view.pixelsPerMetre);
    context.fillStyle = "#38bdf80f";
    context.strokeStyle = "#5eead440";
    context.lineWidth = 1;
    context.fill();
    context.stroke();
  }

  #drawFish(
    frame: Frame,
    { id: ids, position, heading, school }: Columns<Swarm, "fish">,
    camera: Vec2,
  ): void {
    ids.forEach((id, i) => {
      const x = position.x[i] as number;
      const y = position.y[i] as number;
      const depth = 1 - Math.hypot(x - camera.x, y - camera.y) / this.radius;
      const opacity = Math.min(1, depth / dusk, (frame.nowMs - (this.#arrivals.get(id) ?? 0)) / fadeInMs);
      if (opacity <= 0) return;
      frame.context.fillStyle = tint(hueOf(school[i] as number), opacity, 58 + (id % 5) * 5);
      drawSwimmer(frame, id, x, y, heading[i] as number, 0.9);
    });
  }

  #drawSplashes({ context, nowMs }: Frame): void {
    context.lineWidth = 0.25;
    for (const { fish, atMs } of this.#splashes) {
      const age = (nowMs - atMs) / splashMs;
      context.strokeStyle = tint(hueOf(fish.school), 1 - age, 80);
      circle(context, fish.position, 5 * Math.sqrt(age));
      context.stroke();
    }
  }

  #drawHunter(frame: Frame, view: View, { id, position, heading }: Hunter): void {
    const { context, screen } = frame;
    const size = 2.4;
    const { x, y } = view.toScreen(position);
    this.#trails.draw(context, view, id, hunterHue, 3);
    context.fillStyle = tint(hunterHue);
    view.inWorld(context, () => drawSwimmer(frame, id, position.x, position.y, heading, size));
    if (x < 0 || y < 0 || x > screen.x || y > screen.y) return;
    drawLabel(
      context,
      view,
      "Hunter",
      { x, y: y - 1.2 * size * view.pixelsPerMetre },
      tint(hunterHue, 1, 80),
    );
  }
}
