import type { Scene, Vec2 } from "tickwire";
import { beginFrame } from "../../web/canvas.js";
import { circle, tint } from "../../web/paint.js";
import { View } from "../../web/view.js";
import { hunterHue, type Swarm } from "./game.js";
import { watchPointer } from "./pointer.js";
import { around, hueOf } from "./renderer.js";

const marginPx = 6;

/** The whole sea, with all that this client knows of it. */
export class Minimap {
  #view: View | undefined;

  constructor(
    readonly canvas: HTMLCanvasElement,
    onPress: (place: Vec2) => void,
  ) {
    watchPointer(canvas, { hold: (at) => this.#view && onPress(this.#view.toWorld(at)) });
  }

  draw(scene: Scene<Swarm>, camera: Vec2, viewRadius: number, nowMs: number): void {
    const { room } = scene;
    const { context, screen } = beginFrame(this.canvas, nowMs);
    if (room.sea_size === 0) return;
    const view = new View(around({ x: 0, y: 0 }, room.sea_size / 2), screen, marginPx);
    this.#view = view;

    circle(context, view.toScreen(camera), viewRadius * view.pixelsPerMetre);
    context.fillStyle = "#5eead41a";
    context.strokeStyle = "#5eead4aa";
    context.fill();
    context.stroke();
    const { position, school } = scene.columns("fish");
    school.forEach((number, i) => {
      const at = view.toScreen({ x: position.x[i] as number, y: position.y[i] as number });
      context.fillStyle = tint(hueOf(number));
      context.fillRect(at.x - 0.5, at.y - 0.5, 1, 1);
    });
    context.fillStyle = tint(hunterHue);
    for (const hunter of scene.entities) {
      circle(context, view.toScreen(hunter.position), 3);
      context.fill();
    }
  }
}
