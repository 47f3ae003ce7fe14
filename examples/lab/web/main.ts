import { createLink } from "tickwire";
import { find, setText } from "../../web/dom.js";
import { Card } from "./card.js";
import { addChoices, addNetworkControls } from "./controls.js";
import { Experiment } from "./experiment.js";
import { type Motion, motions } from "./motions.js";
import { presets } from "./settings.js";

/** The lab's clock pauses in a hidden tab, rather than make up for the time on its return. */
const longestFrameMs = 100;
const initial = presets["Busy Wi-Fi"];

setText(find(".readings"), "One motion, one bad network, seven ways to draw it");

const experiment = new Experiment(await createLink());
await experiment.configure(initial);
const cards = experiment.smoothers.map((smoother) => new Card(smoother, experiment.server));

addNetworkControls(initial, (settings) => experiment.configure(settings));
const showMotion = addChoices("#motions", motions, chooseMotion);
chooseMotion(motions.Racing);

function chooseMotion(chosen: Motion): void {
  experiment.server.motion = chosen;
  showMotion((motion) => motion === chosen);
}

let clockMs = 0;
let lastFrameMs: number | undefined;
requestAnimationFrame(function onFrame(frameMs) {
  clockMs += Math.min(frameMs - (lastFrameMs ?? frameMs), longestFrameMs);
  lastFrameMs = frameMs;
  experiment.advance(clockMs);
  for (const card of cards) card.draw(clockMs);
  requestAnimationFrame(onFrame);
});
