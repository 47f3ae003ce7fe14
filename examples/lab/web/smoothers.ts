import { createInterpolator, type Method } from "tickwire";
import type { Pose, Server, Snapshot } from "./server.js";
import { type Settings, tickRate } from "./settings.js";

export interface Drawn extends Pose {
  /** Left out where there is no buffer. */
  bufferDepth?: number;
}

/** One way of turning snapshots into a picture. */
export interface Smoother {
  name: string;
  explanation: string;
  hue: number;
  configure?(settings: Settings): Promise<void>;
  receive?(snapshot: Snapshot, arrivalMs: number): void;
  /** Undefined while there is nothing to draw. */
  sample(nowMs: number): Drawn | undefined;
}

const methods: { method: Method; hue: number; explanation: string }[] = [
  { method: "lerp", hue: 25, explanation: "Chases the newest snapshot, so its speed pulses." },
  { method: "queue", hue: 48, explanation: "Chases each snapshot in turn. Faithful, but late." },
  { method: "reckon", hue: 310, explanation: "Keeps going, then blends in the error. Overshoots." },
  { method: "interpolate", hue: 265, explanation: "Straight lines, a fixed delay behind. Waits in a stall." },
  { method: "spline", hue: 200, explanation: "Curves through the snapshots, a fixed delay behind." },
  { method: "auto", hue: 168, explanation: "The default. Fits its delay, guesses, hides its errors." },
];

export function groundTruth(server: Server): Smoother {
  return {
    name: "The server",
    explanation: "The motion itself, 60 frames a second, with no network.",
    hue: 220,
    sample: (nowMs) => server.poseAt(nowMs),
  };
}

function rawSnapshots(): Smoother {
  let newest: Snapshot | undefined;
  return {
    name: "Raw snapshots",
    explanation: "No smoothing: each is drawn as it arrives.",
    hue: 352,
    receive(snapshot) {
      newest = snapshot;
    },
    sample: () => newest,
  };
}

function interpolatorFor(sendRate: number) {
  const entities = { mover: { position: "vec2", heading: "angle" } } as const;
  return createInterpolator({ entities, tickRate, sendEvery: tickRate / sendRate });
}

function smootherFor({ method, hue, explanation }: (typeof methods)[number]): Smoother {
  let interpolator: Awaited<ReturnType<typeof interpolatorFor>> | undefined;
  let sendRate = 0;
  const hasBuffer = method !== "lerp" && method !== "reckon";
  return {
    name: method,
    explanation,
    hue,
    async configure(settings) {
      // An interpolator's rates are fixed, as a room's are.
      if (settings.sendRate !== sendRate) {
        const replacement = await interpolatorFor(settings.sendRate);
        interpolator?.dispose();
        interpolator = replacement;
        sendRate = settings.sendRate;
      }
      const hasFixedDelay = method === "interpolate" || method === "spline";
      interpolator?.setSmoothing(hasFixedDelay ? { method, delayMs: settings.delayMs } : { method });
    },
    receive({ frame, position, heading }, arrivalMs) {
      interpolator?.push({ frame, entities: [{ id: 1, position, heading }] }, arrivalMs);
    },
    sample(nowMs) {
      const mover = interpolator?.sample(nowMs).entities[0];
      if (!mover) return undefined;
      // The library updates its entities in place.
      const position = { x: mover.position.x, y: mover.position.y };
      const bufferDepth = hasBuffer ? interpolator?.stats.bufferDepth : undefined;
      return { position, heading: mover.heading, bufferDepth };
    },
  };
}

export function makeSmoothers(): Smoother[] {
  return [rawSnapshots(), ...methods.map(smootherFor)];
}
