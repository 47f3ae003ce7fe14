import { createLink } from "tickwire";
import { find, setText } from "../../web/dom.js";
import { watchKeyboard } from "../../web/keyboard.js";
import { recall, remember } from "../../web/storage.js";
import { Card } from "./card.js";
import { addChoices, addNetworkControls, rememberedSettings } from "./controls.js";
import { Experiment } from "./experiment.js";
import { motions, onField } from "./motions.js";

/** The lab's clock pauses in a hidden tab, rather than make up for the time on its return. */
const longestFrameMs = 100;
/** A number that changed on every frame could not be read. */
const readingEveryMs = 400;
/** How fast the keys move the pointer, in metres a millisecond. */
const keySpeed = 0.007;

setText(find(".readings"), "One motion, one bad network, seven ways to draw it");

const experiment = new Experiment(await createLink());
const { server } = experiment;
const initial = rememberedSettings();
await experiment.configure(initial);
const cards = experiment.smoothers.map((smoother) => new Card(smoother, server));
const isFollowing = () => server.motion === motions["Follow my pointer"];

let clockMs = 0;
let readAtMs = 0;

function showScores(): void {
  readAtMs = clockMs;
  const { best } = experiment;
  for (const card of cards) card.showScore(experiment.scoreOf(card.smoother), card.smoother.name === best);
  const waiting = isFollowing()
    ? "Keep the marker moving to score the methods."
    : "Measuring on this network…";
  setText(find("#verdict"), best ? `The best trade-off on this network is ${best}.` : waiting);
}

addNetworkControls(initial, (settings) => {
  experiment.configure(settings);
  showScores();
});

const showMotion = addChoices("#motions", motions, (motion, name) => {
  remember("lab.motion", name);
  experiment.setMotion(motion);
  showChosenMotion();
});

function showChosenMotion(): void {
  showMotion((motion) => motion === server.motion);
  document.body.classList.toggle("following", isFollowing());
  showScores();
}

experiment.setMotion(new Map(Object.entries(motions)).get(recall("lab.motion") ?? "") ?? motions.Racing);
showChosenMotion();

let keys = { x: 0, y: 0 };
watchKeyboard((held) => {
  keys = held;
}, isFollowing);

let lastFrameMs: number | undefined;
requestAnimationFrame(function onFrame(frameMs) {
  const elapsedMs = Math.min(frameMs - (lastFrameMs ?? frameMs), longestFrameMs);
  clockMs += elapsedMs;
  lastFrameMs = frameMs;
  const stride = keySpeed * elapsedMs;
  server.pointer = onField({ x: server.pointer.x + keys.x * stride, y: server.pointer.y + keys.y * stride });

  const frame = experiment.advance(clockMs);
  for (const card of cards) card.draw(frame.get(card.smoother), clockMs);
  if (clockMs - readAtMs >= readingEveryMs) showScores();
  requestAnimationFrame(onFrame);
});
