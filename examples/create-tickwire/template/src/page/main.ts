import { type Client, connect } from "tickwire";
import { predict } from "tickwire/predict";
import { rules } from "../rules.ts";
import type { Bumpers } from "../schema.ts";
import { watchControls } from "./controls.ts";
import { draw } from "./draw.ts";
import { showFailure, showScores, watchNews } from "./hud.ts";

connect<Bumpers>(location.origin, {
  game: "bumpers",
  // Friends meet at /?room=NAME. Without it, a player gets any room with a free seat.
  room: new URLSearchParams(location.search).get("room") ?? undefined,
  prediction: predict(rules),
  keepSeat: true, // over a reload
  rejoin: true, // after a restart of the server
}).then(play, showFailure);

function play(client: Client<Bumpers>): void {
  watchControls(client);
  watchNews(client);

  let drawScene = draw;
  requestAnimationFrame(function frame(nowMs) {
    requestAnimationFrame(frame);
    const scene = client.sample(nowMs);
    drawScene(scene, client.avatar, nowMs);
    showScores(scene, client.avatar);
  });

  // Under `npm run dev`, saving the rules or the drawing replaces them here, with no reload.
  // A module that has a syntax error arrives as undefined.
  import.meta.hot?.accept(["../rules.ts", "./draw.ts"], ([newRules, newDrawing]) => {
    if (newRules) client.setPrediction(predict(newRules.rules));
    if (newDrawing) drawScene = newDrawing.draw;
  });
}
