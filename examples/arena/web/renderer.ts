import type { Scene } from "tickwire";
import type { Frame } from "../../web/canvas.js";
import { Trails } from "../../web/trails.js";
import { View } from "../../web/view.js";
import { drawFloor, drawWalls, fieldArea } from "./field.js";
import { drawFighter, drawName } from "./fighters.js";
import { type Arena, fighterRadius } from "./game.js";

const marginPx = 20;

/** Draws scenes of the arena, layer by layer. */
export class Renderer {
  readonly #trails = new Trails(600);

  /** `avatar` is the id of the fighter to mark as the viewer's own. */
  draw({ context, screen, nowMs }: Frame, scene: Scene<Arena>, avatar: number): void {
    const view = new View(fieldArea(scene.room.size), screen, marginPx);
    const walls = scene.entities.filter((entity) => entity.kind === "wall");
    const fighters = scene.entities.filter((entity) => entity.kind === "fighter");
    const trailWidthPx = fighterRadius * view.pixelsPerMetre;
    this.#trails.update(fighters, nowMs);

    drawFloor(context, view, scene.room.size);
    for (const { id, hue } of fighters) this.#trails.draw(context, view, id, hue, trailWidthPx);
    drawWalls(context, view, walls);
    for (const fighter of fighters) drawFighter(context, view, fighter, fighter.id === avatar);
    for (const fighter of fighters) drawName(context, view, fighter, fighter.id === avatar);
  }
}
