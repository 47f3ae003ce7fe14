import * as check from "./checks.js";
import type { InputTape } from "./tape.js";

const methods = ["interpolate"] as const;

/**
 * How received states become motion.
 *
 * On each arrival the client takes the *diff*: the received frame minus the frame that it draws, in send
 * intervals. On time and at the default delay that is 1.
 */
export interface Smoothing {
  /** `interpolate` draws between two received states, and never guesses. */
  method?: (typeof methods)[number];
  /** How far behind an arriving state to draw. One send interval by default; two or three hide a poor network. */
  delayMs?: number;
  /** Below this diff, the drawn frame is set afresh. Default -2. */
  minDiff?: number;
  /** Likewise above this one. Default 4. */
  maxDiff?: number;
  /** Below this diff, drawing waits for the states. Default 0. */
  waitDiff?: number;
  /** Above this diff, drawing runs at `catchUpRate`. Default 2. */
  catchUpDiff?: number;
  /** A multiple of real time. Default 2. */
  catchUpRate?: number;
  /** How much faster or slower than real time drawing may run to follow a drifting clock. Default 0.05. */
  maxSlew?: number;
  /** How much may be added to the delay so that slightly late states are still in time. Default 4. */
  jitterMarginMs?: number;
}

export interface ClientOptions {
  game: string;
  /** Opened if nobody is in it. The game's name by default. */
  room?: string;
  /** Watch without taking a seat. */
  spectator?: boolean;
  smoothing?: Smoothing;
}

/** In the order of wasm/fields.hpp. */
const tunings = [
  "minDiff",
  "maxDiff",
  "waitDiff",
  "catchUpDiff",
  "catchUpRate",
  "maxSlew",
  "jitterMarginMs",
] as const;

function writeSmoothing(tape: InputTape, smoothing: Smoothing): void {
  check.onlyKeys(smoothing, ["method", "delayMs", ...tunings], "smoothing");
  const { method, delayMs } = smoothing;
  check.expect(
    method === undefined || methods.includes(method),
    "smoothing.method",
    methods.join(" or "),
    method,
  );

  tape.number(method && methods.indexOf(method));
  tape.number(delayMs !== undefined);
  if (delayMs !== undefined) tape.number(check.finite(delayMs, "smoothing.delayMs"));
  for (const key of tunings) {
    const value = smoothing[key];
    tape.number(value === undefined ? undefined : check.finite(value, `smoothing.${key}`));
  }
}

export function writeOptions(tape: InputTape, options: ClientOptions): void {
  check.onlyKeys(options, ["game", "room", "spectator", "smoothing"], "options");
  tape.text(check.text(options.game, "options.game"));
  tape.text(check.text(options.room ?? "", "options.room"));
  tape.number(check.boolean(options.spectator ?? false, "options.spectator"));
  writeSmoothing(tape, options.smoothing ?? {});
}
