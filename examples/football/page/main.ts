import { connect } from "tickwire";
import { predict } from "tickwire/predict";
import { animate, type Frame } from "../../web/canvas.js";
import { find, setText } from "../../web/dom.js";
import { tellStatus } from "../../web/status.js";
import { keepOverReloads, recall, remember } from "../../web/storage.js";
import { onPitch } from "../pitch.js";
import { football, run } from "../rules.js";
import type { Football, Footballer, Input } from "../schema.js";
import { plus } from "../vectors.js";
import { watchControls } from "./controls.js";
import { Effects } from "./effects.js";
import { drawFigures } from "./figures.js";
import { chooseMatch } from "./menu.js";
import { showScoreboard } from "./scoreboard.js";
import { drawStadium, lookAtPitch } from "./stadium.js";
import "./style.css";

const canvas = find<HTMLCanvasElement>("#pitch");
let isKickOff = true;

/** For comparison: a step that knows only the player's own footballer. */
function stepAvatar(footballer: Footballer, { move }: Input, { seconds }: { seconds: number }): void {
  if (isKickOff) return;
  run(footballer, move, seconds);
  footballer.position = onPitch(plus(footballer.position, footballer.velocity, seconds));
}

const predictions = { nothing: undefined, avatar: { step: stepAvatar }, world: predict(football) };

let drawMatch: ((frame: Frame) => void) | undefined;
animate(canvas, (frame) => {
  if (drawMatch) return drawMatch(frame);
  lookAtPitch(frame, { x: 0, y: 0 });
  drawStadium(frame.context, undefined, frame.nowMs);
});

export const client = await chooseMatch((options) =>
  connect<Football>(location.origin, {
    keepSeat: true,
    rejoin: true,
    prediction: predictions.world,
    ...options,
  }),
);
tellStatus(client, (text) => setText(find("#notice"), text));
client.on("room", "phase", (phase) => {
  isKickOff = phase === "kickOff";
});
watchControls(client, canvas);

for (const [name, prediction] of Object.entries(predictions)) {
  const radio = find<HTMLInputElement>(`#prediction [value=${name}]`);
  radio.addEventListener("click", () => {
    client.setPrediction(prediction);
    remember("football.prediction", name);
    // After a click with the mouse, the arrow keys are meant for running.
    if (!radio.matches(":focus-visible")) radio.blur();
  });
  if (recall("football.prediction") === name) radio.click();
}

const slider = find<HTMLInputElement>("#latency input");
function addLag(): void {
  const roundTripMs = slider.valueAsNumber;
  client.setNetwork({ latencyMs: roundTripMs / 2, jitterMs: roundTripMs / 10 });
  find("#latency output").textContent = `${roundTripMs} ms`;
}
keepOverReloads("football.lag", slider);
slider.addEventListener("input", addLag);
addLag();

const effects = new Effects();

drawMatch = (frame) => {
  const { context, nowMs } = frame;
  const scene = client.sample(nowMs);
  if (scene.entities.length === 0) return;
  for (const event of scene.events) effects.start(event, nowMs);
  showScoreboard(scene, client.avatar);

  lookAtPitch(frame, effects.shake(nowMs));
  drawStadium(context, effects.cheer(nowMs), nowMs);
  drawFigures(frame, scene, client.avatar);
  effects.draw(context, nowMs);
};
