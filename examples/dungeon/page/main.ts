import { type ConnectionError, connect, type Entity } from "tickwire";
import { animate } from "../../web/canvas.js";
import { find } from "../../web/dom.js";
import { watchKeyboard } from "../../web/keyboard.js";
import { drawLabelsAbove } from "../../web/labels.js";
import { explain, tellStatus } from "../../web/status.js";
import { watchButton, watchStick } from "../../web/stick.js";
import { Grid } from "../grid.js";
import { type Dungeon, heroStep } from "../rules.js";
import { drawFigure } from "./figures.js";
import { drink, say, showPanels } from "./panels.js";
import { Scenery, tilePx } from "./scenery.js";
import "./style.css";

const grid = new Grid();

export const client = await connect<Dungeon>(location.origin, {
  game: "dungeon",
  keepSeat: true,
  rejoin: true,
  joinOptions: { name: new URLSearchParams(location.search).get("name") ?? "" },
  prediction: { step: heroStep(grid) },
  // Extrapolation would carry figures into walls.
  smoothing: { maxGuessMs: 0 },
}).catch((error: ConnectionError) => {
  say(`Could not join. ${explain(error)}`);
  throw error;
});
tellStatus(client, say);
client.on("add", "tile", (tile) => grid.add(tile));
showPanels(client);

watchKeyboard((move) => client.setInput({ move }));
watchStick("#move", (move = { x: 0, y: 0 }) => client.setInput({ move }));
watchButton("#swing", swing);
watchButton("#drink", (isHeld) => isHeld && drink(client));
addEventListener("blur", () => swing(false));
addEventListener("keydown", handleKey);
addEventListener("keyup", handleKey);

function handleKey(event: KeyboardEvent): void {
  const isDown = event.type === "keydown";
  if (event.code === "KeyQ" && isDown && !event.repeat) drink(client);
  if (event.code !== "Space") return;
  // Space would also click the shop's focused button.
  event.preventDefault();
  swing(isDown);
}

function swing(isHeld: boolean): void {
  client.setInput({ attack: isHeld });
  if (isHeld) client.press("attack");
}

/** Every entity of the scene but the tiles. The client updates these objects in place. */
const figures = new Map<number, Entity<Dungeon>>();
let scenery: Scenery | undefined;

animate(find<HTMLCanvasElement>("#dungeon"), (frame) => {
  const { context, screen, nowMs } = frame;
  const scene = client.sample(nowMs);
  for (const { id } of [...scene.despawned, ...scene.leftView]) figures.delete(id);
  for (const entity of scene.spawned) if (entity.kind !== "tile") figures.set(entity.id, entity);
  const eye = scene.find(client.avatar)?.position;
  if (!eye) return;

  context.translate(Math.round(screen.x / 2 - eye.x * tilePx), Math.round(screen.y / 2 - eye.y * tilePx));
  context.scale(tilePx, tilePx);
  scenery ??= new Scenery(grid);
  scenery.draw(context, eye, nowMs);
  const backToFront = [...figures.values()].sort((a, b) => a.position.y - b.position.y);
  for (const figure of backToFront) drawFigure(context, figure, nowMs);
  const heroes = [...figures.values()].filter((figure) => figure.kind === "hero");
  const names = heroes.map(({ name, position }) => ({ text: name, at: position, colour: "#fff4dc" }));
  drawLabelsAbove(frame, names, 1);
});
