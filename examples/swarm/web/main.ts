import { animate } from "../../web/canvas.js";
import { join, showReadings } from "../../web/connection.js";
import { find } from "../../web/dom.js";
import { watchKeyboard } from "../../web/keyboard.js";
import { showRollback } from "../../web/notice.js";
import { Camera } from "./camera.js";
import { Figures } from "./figures.js";
import type { Swarm } from "./game.js";
import { Minimap } from "./minimap.js";
import { watchPointer } from "./pointer.js";
import { Renderer } from "./renderer.js";

/** After a tab was hidden, the camera goes on from where it was. */
const longestFrameMs = 250;

// Nobody aims at the fish, so lag costs nothing, while a guess would draw their turns too wide.
const smoothing = { maxGuessMs: 0 };
const client = await join<Swarm>({ game: "swarm", spectator: true, smoothing, columns: ["fish"] });
const radius = client?.room.schema.view?.radius;
if (client && radius) {
  const sea = find<HTMLCanvasElement>(".sea");
  const camera = new Camera();
  const renderer = new Renderer(radius);
  const minimap = new Minimap(find(".minimap"), (place) => camera.flyTo(place));
  const figures = new Figures();

  watchKeyboard((direction) => camera.thrust(direction));
  watchPointer(sea, {
    hold: (_, { x, y }) => camera.drag({ x: -x / renderer.pixelsPerMetre, y: -y / renderer.pixelsPerMetre }),
    release: () => camera.release(),
  });

  let lastMs = performance.now();
  animate(sea, (frame) => {
    const { nowMs } = frame;
    const scene = client.sample(nowMs);
    camera.advance(Math.min(nowMs - lastMs, longestFrameMs) / 1000, scene.room.sea_size / 2);
    lastMs = nowMs;
    client.setCamera(camera.place);

    renderer.draw(frame, scene, camera.place);
    minimap.draw(scene, camera.place, radius, nowMs);
    figures.show(client, scene, nowMs);
    showReadings(client, {});
    showRollback(scene);
  });
}
