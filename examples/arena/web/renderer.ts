import type { Frame } from "../../web/canvas.js";
import { drawLabelsApart } from "../../web/labels.js";
import { Trails } from "../../web/trails.js";
import type { View } from "../../web/view.js";
import { drawFloor, drawPickup, drawWalls } from "./field.js";
import { drawFighter, labelOf } from "./fighters.js";
import { fighterRadius, isAlive } from "./game.js";
import type { World } from "./world.js";

/** Draws the arena, layer by layer. */
export class Renderer {
  readonly #trails = new Trails(400);

  draw({ context, nowMs }: Frame, view: View, world: World): void {
    const fighters = world.fighters.filter(isAlive);
    const trailWidthPx = fighterRadius * view.pixelsPerMetre;
    this.#trails.update(fighters, nowMs);

    drawFloor(context, view, world.room.size);
    for (const pickup of world.pickups) drawPickup(context, view, pickup, nowMs);
    for (const { id, hue } of fighters) this.#trails.draw(context, view, id, hue, trailWidthPx);
    drawWalls(context, view, world.walls);
    for (const fighter of fighters) drawFighter(context, view, fighter, fighter === world.own);
    const ownFirst = fighters.sort((a, b) => Number(b === world.own) - Number(a === world.own));
    drawLabelsApart(
      context,
      view,
      ownFirst.map((fighter) => labelOf(view, fighter, fighter === world.own)),
    );
  }
}
