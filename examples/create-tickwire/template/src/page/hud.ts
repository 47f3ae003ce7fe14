// The text around the rink: the scores, and one line of news.
import { type Client, CloseCode, type Closure, ConnectionError, type Scene } from "tickwire";
import type { Bumpers } from "../schema.ts";
import { palette } from "./palette.ts";

const scores = document.querySelector("#scores") as HTMLElement;
const news = document.querySelector("#news") as HTMLElement;
const again = document.querySelector("#again") as HTMLElement;

export function showScores(scene: Scene<Bumpers>, avatar: number): void {
  const pucks = scene.entities.filter((entity) => entity.kind === "puck");
  while (scores.children.length > pucks.length) scores.lastElementChild?.remove();
  pucks.forEach(({ id, color, score }, index) => {
    const item = (scores.children[index] ?? scores.appendChild(document.createElement("li"))) as HTMLElement;
    const text = `${id === avatar ? "You" : color} ${score}`;
    if (item.textContent !== text) item.textContent = text;
    item.style.background = palette[color];
  });
}

let fading: ReturnType<typeof setTimeout> | undefined;

function say(text: string, forMs?: number): void {
  news.textContent = text;
  clearTimeout(fading);
  if (forMs) fading = setTimeout(() => say(""), forMs);
}

export function watchNews(client: Client<Bumpers>): void {
  say("");
  client.on("event", "win", ({ color }) => say(`${color} wins! On to the next round.`, 4000));
  client.on("close", showClosure);
  let { rejoins } = client.stats;
  client.on("state", ({ state }) => {
    if (state === "reconnecting") say("Connection lost. Reconnecting…");
    if (state !== "joined") return;
    say(client.stats.rejoins > rejoins ? "Your place was lost, so you start afresh." : "You are back.", 4000);
    rejoins = client.stats.rejoins;
  });
}

const explanations: Record<number, string> = {
  [CloseCode.lost]: "The game cannot be reached.",
  [CloseCode.unavailable]: "The game is not running just now.",
  [CloseCode.unknownGame]: "The game is not running just now.",
  [CloseCode.roomFull]: "This room is full.",
  [CloseCode.replaced]: "You are now playing in another window.",
};

function showClosure({ code, reason }: Closure): void {
  say(explanations[code] ?? `You are out of the game: ${reason}.`);
  again.hidden = false;
  again.onclick = () => location.reload();
}

export function showFailure(error: unknown): void {
  if (error instanceof ConnectionError) showClosure(error);
  else say(`The game could not start. ${error}`);
}
