import type { Scene } from "tickwire";
import { find, setText } from "../../web/dom.js";
import type { Football } from "../schema.js";

const [red, blue, clock] = [find("#red"), find("#blue"), find("#clock")];
const [headline, detail] = [find("#banner h1"), find("#banner p")];

let scorer = "";

function announce(title: string, text = ""): void {
  setText(headline, title);
  setText(detail, text);
}

export function showScoreboard(scene: Scene<Football>, avatar: number): void {
  const { phase, score, secondsLeft } = scene.room;
  setText(red, `${score.red}`);
  setText(blue, `${score.blue}`);
  const time = `${Math.floor(secondsLeft / 60)}:${`${secondsLeft % 60}`.padStart(2, "0")}`;
  setText(clock, secondsLeft === 0 && score.red === score.blue ? "Next goal wins" : time);

  for (const event of scene.events) {
    if (event.kind !== "goal") continue;
    const kicker = scene.find(event.by);
    scorer = kicker?.kind === "footballer" && kicker.team === event.team ? kicker.name : `for ${event.team}`;
  }

  const own = scene.find(avatar);
  const team = own?.kind === "footballer" ? own.team : undefined;
  const winner = score.red > score.blue ? "red" : "blue";
  if (phase === "kickOff") announce("Get ready", team && `You play for ${team}`);
  else if (phase === "goal") announce("Goal!", scorer);
  else if (phase === "fullTime")
    announce(winner === team ? "You win!" : `${winner} wins`, "A new match follows");
  else announce("");
}
