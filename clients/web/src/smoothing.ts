import * as check from "./checks.js";
import type { InputTape, OutputTape } from "./tape.js";

/** In the order of C++'s `Method`. */
const methods = ["interpolate", "lerp", "queue", "reckon", "spline", "auto"] as const;

/**
 * - `auto` fits its delay to the network, guesses a little way ahead, and hides its corrections.
 * - `interpolate` draws between two received states, a fixed delay behind the newest. It never guesses.
 * - `spline` draws a cubic curve through the states instead, and guesses when they run out.
 * - `reckon` carries on from the newest state at its velocity, and blends the error away.
 * - `lerp` chases the newest state, and `queue` each received state in turn.
 */
export type Method = (typeof methods)[number];

/**
 * For `interpolate` and `spline`. On each arrival they take the *diff*: the received frame minus the drawn
 * one, in send intervals. On time and at a delay of one interval that is 1.
 */
interface FixedDelaySettings {
  /** How far behind an arriving state to draw. By default one send interval, or two for `spline`. */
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

/** For `lerp` and `queue`. */
interface ChaseSettings {
  /** The speed of the chase, in remaining distances per second. Default 16. */
  rate?: number;
  /** The rate while more than `hurryAbove` states wait in the queue. Default 27. */
  hurryRate?: number;
  /** Default 10. */
  hurryAbove?: number;
  /** With more states than this waiting, the oldest is dropped. Default 16. */
  queueLimit?: number;
  /** A state is dropped once the entity is this near it, in the position's unit. Default 0.11. */
  closeEnough?: number;
}

/** For `reckon`, `spline` and `auto`. */
interface GuessSettings {
  /** How much travel may be guessed past the newest state. At 0, nothing is drawn ahead of the data. */
  maxGuessMs?: number;
  /** How long a guess takes to slow to a stop. */
  easeMs?: number;
  /** How long it takes to work off the error that an arriving state reveals. */
  blendMs?: number;
}

interface ReckonSettings {
  /** In place of `blendMs`, for angles and rotations. Default 100. */
  turnBlendMs?: number;
  /** A kind with this scalar, in units per second, and `headingProperty` moves by them. Default "speed". */
  speedProperty?: string;
  /** An angle. Default "heading". */
  headingProperty?: string;
  /** A heading turns from x toward y. In three dimensions it turns toward z, unless z is up. */
  zUp?: boolean;
}

interface AutoSettings {
  /** How long the arrival of a state is remembered. */
  windowMs?: number;
  /** The share of those states that the delay waits for, from 0 to 1. */
  quantile?: number;
  /** The most that it waits beyond their median, in send intervals. */
  maxWait?: number;
  /** How much of the delay it trades for guessing. */
  leadMs?: number;
  /** How much faster or slower than real time it may run to reach that delay, from 0 to 1. */
  adaptSlew?: number;
  /** Further than this from that delay, it jumps. */
  snapMs?: number;
}

/** A method ignores the settings of the others. */
export interface SmoothingSettings
  extends FixedDelaySettings,
    ChaseSettings,
    GuessSettings,
    ReckonSettings,
    AutoSettings {
  /** Default `auto`. */
  method?: Method;
}

/** How received states become motion. */
export interface Smoothing extends SmoothingSettings {
  /** Other settings for some kinds of entity, by name. Each takes what it leaves out from the above. */
  kinds?: Readonly<Record<string, SmoothingSettings>>;
}

/** How the last scene was drawn, by the room's settings and not by those of any one kind. */
export interface SmoothingStats {
  /** How far the picture is behind a state that arrives in typical time. 0 for `lerp`, `queue` and `reckon`. */
  readonly delayMs: number;
  /** How much later than the typical state the slowest tenth arrived, over the last 3 s. */
  readonly jitterMs: number;
  /** 0 until it has been measured. */
  readonly roundTripMs: number;
  /** How many received states the picture has yet to reach. */
  readonly bufferDepth: number;
  /** In all, how long the picture has moved on past the newest state. */
  readonly guessingMs: number;
  /** States have stopped coming, and the picture has gone as far as it may without them. */
  readonly stale: boolean;
}

/** In the order of wasm/fields.hpp. */
const numbers = [
  "minDiff",
  "maxDiff",
  "waitDiff",
  "catchUpDiff",
  "catchUpRate",
  "maxSlew",
  "jitterMarginMs",
  "rate",
  "hurryRate",
  "hurryAbove",
  "queueLimit",
  "closeEnough",
  "easeMs",
  "blendMs",
  "turnBlendMs",
  "windowMs",
  "quantile",
  "maxWait",
  "leadMs",
  "adaptSlew",
  "snapMs",
] as const;

const others = ["method", "delayMs", "maxGuessMs", "speedProperty", "headingProperty", "zUp"];

function writeSettings(tape: InputTape, settings: SmoothingSettings, what: string): void {
  const { method = "auto", speedProperty = "speed", headingProperty = "heading", zUp = false } = settings;
  tape.number(methods.indexOf(check.oneOf(method, methods, `${what}.method`)));
  tape.optional(check.optional(settings.delayMs, `${what}.delayMs`));
  tape.optional(check.optional(settings.maxGuessMs, `${what}.maxGuessMs`));
  tape.text(check.text(speedProperty, `${what}.speedProperty`));
  tape.text(check.text(headingProperty, `${what}.headingProperty`));
  tape.number(check.boolean(zUp, `${what}.zUp`));
  for (const key of numbers) tape.number(check.optional(settings[key], `${what}.${key}`));
}

export function writeSmoothing(tape: InputTape, smoothing: Smoothing): void {
  check.onlyKeys(smoothing, ["kinds", ...others, ...numbers], "smoothing");
  writeSettings(tape, smoothing, "smoothing");
  tape.list(Object.entries(check.object(smoothing.kinds ?? {}, "smoothing.kinds")), ([kind, settings]) => {
    const what = `smoothing.kinds.${kind}`;
    check.onlyKeys(settings, [...others, ...numbers], what);
    tape.text(kind);
    writeSettings(tape, { ...smoothing, ...(settings as SmoothingSettings) }, what);
  });
}

export function readSmoothingStats(tape: OutputTape): SmoothingStats {
  return {
    delayMs: tape.number(),
    jitterMs: tape.number(),
    roundTripMs: tape.number(),
    bufferDepth: tape.number(),
    guessingMs: tape.number(),
    stale: tape.boolean(),
  };
}
