import type { Scene, Vec2 } from "tickwire";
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
export const hueOf = ({ school }: Fish) => 130 + ((school * 67) % 190);

export function around({ x, y }: Vec2, reach: number): Area {
  return { left: x - reach, top: y - reach, right: x + reach, bottom: y + reach };
}

/** Draws in metres. Each swimmer's tail beats with its own phase. */
function drawSwimmer(
  context: CanvasRenderingContext2D,
  { id, position, heading }: Fish | Hunter,
  size: number,
  nowMs: number,
): void {
  const beat = 0.22 * Math.sin(nowMs / (70 * Math.sqrt(size)) + id);
  context.save();
  context.translate(position.x, position.y);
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
  readonly #arrivals = new WeakMap<object, number>();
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
      for (const entity of scene.entities) if (entity.kind === "fish") this.#drawFish(frame, entity, camera);
      this.#drawSplashes(frame);
    });
    for (const hunter of hunters) this.#drawHunter(frame, view, hunter);
  }

  #remember({ spawned, despawned, resynced }: Scene<Swarm>, nowMs: number): void {
    if (resynced) this.#trails.clear();
    for (const entity of spawned) this.#arrivals.set(entity, nowMs);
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

  #drawFish({ context, nowMs }: Frame, fish: Fish, camera: Vec2): void {
    const depth = 1 - Math.hypot(fish.position.x - camera.x, fish.position.y - camera.y) / this.radius;
    const opacity = Math.min(1, depth / dusk, (nowMs - (this.#arrivals.get(fish) ?? 0)) / fadeInMs);
    if (opacity <= 0) return;
    context.fillStyle = tint(hueOf(fish), opacity, 58 + (fish.id % 5) * 5);
    drawSwimmer(context, fish, 0.9, nowMs);
  }

  #drawSplashes({ context, nowMs }: Frame): void {
    context.lineWidth = 0.25;
    for (const { fish, atMs } of this.#splashes) {
      const age = (nowMs - atMs) / splashMs;
      context.strokeStyle = tint(hueOf(fish), 1 - age, 80);
      circle(context, fish.position, 5 * Math.sqrt(age));
      context.stroke();
    }
  }

  #drawHunter({ context, screen, nowMs }: Frame, view: View, hunter: Hunter): void {
    const size = 2.4;
    const { x, y } = view.toScreen(hunter.position);
    this.#trails.draw(context, view, hunter.id, hunterHue, 3);
    context.fillStyle = tint(hunterHue);
    view.inWorld(context, () => drawSwimmer(context, hunter, size, nowMs));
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
