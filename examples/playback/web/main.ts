import { animate } from "../../web/canvas.js";
import { join, showReadings } from "../../web/connection.js";
import { find } from "../../web/dom.js";
import { showRollback } from "../../web/notice.js";
import type { Playback } from "./game.js";
import { Renderer } from "./renderer.js";

const noRecording = {
  title: "No recording is loaded",
  detail: "Start the server with a CSV file that has the columns time_ms, entity, x and y:",
  command: "scripts/run --playback recording.csv",
};

// Lag does not matter to a recording, and guessing ahead would draw its curves too wide.
const smoothing = { maxGuessMs: 0 };

const client = await join<Playback>({ game: "playback", spectator: true, smoothing }, noRecording);
if (client) {
  const renderer = new Renderer();
  animate(find("canvas"), (frame) => {
    const scene = client.sample(frame.nowMs);
    renderer.draw(frame, scene);
    showReadings(client, { track: scene.entities.length });
    showRollback(scene);
  });
}
