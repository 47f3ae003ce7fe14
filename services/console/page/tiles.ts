import { fill, part, write } from "./elements.js";
import { milliseconds, rate } from "./format.js";
import type { Timing, Traffic } from "./protocol.js";

const historySeconds = 60;
/** The server's meters start when it is first asked, so the first rates are 0 and are not charted. */
const warmUpSeconds = 0.4;

export interface Tile {
  title: string;
  value: number | null;
  text: string;
  note?: string;
}

export function trafficTiles(traffic: Traffic): Tile[] {
  const { sent, received, roundTripMs, longestRoundTripMs } = traffic;
  return [
    { title: "Sent", value: sent, text: rate(sent) },
    { title: "Received", value: received, text: rate(received) },
    {
      title: "Round trip",
      value: roundTripMs,
      text: milliseconds(roundTripMs),
      note: roundTripMs === null ? "" : `max ${milliseconds(longestRoundTripMs)}`,
    },
  ];
}

export function tickTile(title: string, { tickMs, answerMs }: Timing): Tile {
  const note = answerMs === null ? "" : `host ${milliseconds(answerMs)}`;
  return { title, value: tickMs, text: milliseconds(tickMs), note };
}

/** A row of figures, each above a chart of its last minute. */
export class Tiles {
  #history: { seconds: number; values: (number | null)[] }[] = [];
  #firstShown: number | undefined;

  constructor(private readonly parent: HTMLElement) {}

  clear(): void {
    this.#history = [];
    this.parent.replaceChildren();
  }

  show(tiles: Tile[]): void {
    const now = performance.now() / 1000;
    this.#firstShown ??= now;
    const from = Math.max(now - historySeconds, this.#firstShown + warmUpSeconds);
    this.#history = this.#history.filter(({ seconds }) => seconds > from);
    this.#history.push({ seconds: now, values: tiles.map((tile) => tile.value) });
    fill(this.parent, "section", tiles, (element, tile, index) => {
      element.className = "panel";
      write(part(element, "h2"), tile.title);
      write(part(element, "strong"), tile.text);
      write(part(element, "small"), tile.note ?? "");
      this.#chart(part(element, "canvas"), index, now);
    });
  }

  #chart(canvas: HTMLCanvasElement, index: number, now: number): void {
    const [width, height] = [400, 60];
    Object.assign(canvas, { width, height });
    const context = canvas.getContext("2d");
    const samples = this.#history.map(({ seconds, values }) => ({
      ago: now - seconds,
      value: values[index] ?? 0,
    }));
    const span = samples[0]?.ago;
    if (!context || !span) return;

    const peak = Math.max(...samples.map(({ value }) => value)) || 1;
    // The line enters from outside the canvas, so that only the fill is closed on the left.
    context.moveTo(-4, height);
    for (const { ago, value } of samples) {
      context.lineTo(width - (width + 4) * (ago / span), height - 2 - (value / peak) * (height - 8));
    }
    Object.assign(context, { strokeStyle: "#5eead4", lineWidth: 2.5, lineJoin: "round" }).stroke();
    context.lineTo(width, height);
    const fade = context.createLinearGradient(0, 0, 0, height);
    fade.addColorStop(0, "#5eead440");
    fade.addColorStop(1, "#5eead400");
    Object.assign(context, { fillStyle: fade }).fill();
  }
}
