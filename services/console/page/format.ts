import type { Room, Timing } from "./protocol.js";

const unknown = "–";

export function count(value: number): string {
  return value.toLocaleString("en");
}

function rounded(value: number): string {
  return value.toFixed(value >= 99.95 || value === 0 ? 0 : 1);
}

export function bytes(value: number): string {
  const power = Math.min(3, Math.max(0, Math.floor(Math.log10(value + 0.5) / 3)));
  return `${power === 0 && value >= 10 ? value.toFixed(0) : rounded(value / 1000 ** power)} ${["B", "kB", "MB", "GB"][power]}`;
}

export function rate(bytesPerSecond: number): string {
  return `${bytes(bytesPerSecond)}/s`;
}

export function milliseconds(value: number | null): string {
  if (value === null) return unknown;
  return value < 1 ? `${(value * 1000).toFixed(0)} µs` : `${rounded(value)} ms`;
}

/** A hosted room's rules run in the host, so its answer time is the figure that matters. */
export function tick({ tickMs, answerMs }: Timing): string {
  return milliseconds(tickMs) + (answerMs === null ? "" : ` · host ${milliseconds(answerMs)}`);
}

export function age(seconds: number): string {
  if (seconds < 120) return `${Math.floor(seconds)} s`;
  if (seconds < 7200) return `${Math.floor(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.floor(seconds / 3600)} h` : `${Math.floor(seconds / 86_400)} days`;
}

/** Such as "3 / 8". A game may have no practical limit. */
export function seats(players: number, capacity: number): string {
  return capacity > 1e6 ? count(players) : `${count(players)} / ${count(capacity)}`;
}

export function badge({ locked, unlisted }: Room): string {
  return [locked && "locked", unlisted && "unlisted"].filter(Boolean).join(", ");
}

export function sentence(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}
