import type { Scene } from "tickwire";
import type { Frame } from "../../web/canvas.js";
import { drawLabel } from "../../web/labels.js";
import { drawMarker, tint } from "../../web/paint.js";
import { Trails } from "../../web/trails.js";
import { View } from "../../web/view.js";
import { Camera } from "./camera.js";
import type { Playback, Track } from "./game.js";
import { drawScale } from "./scale.js";

const marginPx = 36;
const markerRadiusPx = 8;
const trailWidthPx = 3.5;
/** Steps of this many degrees keep any number of hues well apart. */
const goldenAngle = 137.5;

const hueOf = ({ id }: Track) => (30 + id * goldenAngle) % 360;

/** Draws the tracks with their trails and labels, on a map that fits them all. */
export class Renderer {
  readonly #trails = new Trails(5000);
  #camera: Camera | undefined;

  draw({ context, screen, nowMs }: Frame, { entities: tracks, resynced }: Scene<Playback>): void {
    const positions = tracks.map((track) => track.position);
    if (positions[0]) this.#camera ??= new Camera(positions[0], nowMs);
    if (!this.#camera) return;
    const view = new View(this.#camera.follow(positions, nowMs), screen, marginPx);
    if (resynced) this.#trails.clear();
    this.#trails.update(tracks, nowMs);

    drawScale(context, view);
    for (const track of tracks) this.#trails.draw(context, view, track.id, hueOf(track), trailWidthPx);
    for (const track of tracks) {
      const position = view.toScreen(track.position);
      const above = { x: position.x, y: position.y - markerRadiusPx - 4 };
      drawMarker(context, { position, heading: track.heading }, markerRadiusPx, hueOf(track));
      drawLabel(context, view, track.label, above, tint(hueOf(track), 1, 80));
    }
  }
}
