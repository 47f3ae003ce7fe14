import { animate } from "../../web/canvas.js";
import { join } from "../../web/connection.js";
import { find } from "../../web/dom.js";
import type { Arena } from "./game.js";
import { showHints, updateHud } from "./hud.js";
import { watchKeyboard } from "./keyboard.js";
import { Renderer } from "./renderer.js";

async function play(spectator: boolean): Promise<void> {
  showHints(spectator);
  const client = await join<Arena>({ game: "arena", spectator });
  if (!client) return;
  if (!spectator) watchKeyboard((move) => client.setInput({ move }));

  const renderer = new Renderer();
  animate(find("canvas"), (frame) => {
    const scene = client.sample(frame.nowMs);
    // The scene is empty until the first snapshot has arrived.
    if (scene.entities.length === 0) return;
    renderer.draw(frame, scene, client.avatar);
    updateHud(client, scene);
  });
}

const query = new URLSearchParams(location.search);
if (query.get("game") === "playback") {
  query.delete("game");
  const page = new URL("playback", location.href);
  page.search = query.toString();
  location.replace(page);
} else {
  await play(query.has("spectate"));
}
