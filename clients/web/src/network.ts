import * as check from "./checks.js";
import { Handle, loadEngine } from "./wasm/engine.js";
import type { InputTape } from "./wasm/tape.js";

/** A simulated network, added to the real one. Its parts add up, and messages keep their order as over TCP. */
export interface NetworkConditions {
  /** One way, up to 5,000. */
  latencyMs?: number;
  /** Each message takes up to this much more or less, uniformly. Up to 5,000. */
  jitterMs?: number;
  /** How long nothing gets through, after which all that waited comes at once. Up to 60,000. */
  stallMs?: number;
  /** The mean time from the start of one stall to the next. Default 10,000. */
  stallEveryMs?: number;
  /** The text of a recording, with the columns `send_ms` and `delay_ms`. An empty delay is a loss. It loops. */
  trace?: string;
  /** The same seed gives the same delays. Default 1. */
  seed?: number;
}

/** One direction of a simulated network. It tells when messages arrive, and leaves holding them to you. */
export interface Link {
  /** When the next message, sent at `sentMs` on any one clock, arrives: never before the previous one. */
  arrivalOf(sentMs: number): number;
  /** Replaces all conditions, for messages sent from now on. Throws, and changes nothing, if one is unfit. */
  set(conditions: NetworkConditions): void;
  /** Frees its memory. Any other call then throws. */
  dispose(): void;
}

/** In the order of wasm/fields.hpp. */
const durations = ["latencyMs", "jitterMs", "stallMs", "stallEveryMs"] as const;

export function writeNetwork(tape: InputTape, network: NetworkConditions): void {
  check.onlyKeys(network, [...durations, "trace", "seed"], "network");
  const { trace, seed } = network;
  for (const key of durations) tape.number(check.optional(network[key], `network.${key}`));
  tape.number(trace !== undefined);
  if (trace !== undefined) tape.text(check.text(trace, "network.trace"));
  tape.number(seed === undefined ? undefined : check.whole(seed, "network.seed"));
}

export async function createLink(conditions: NetworkConditions = {}): Promise<Link> {
  const engine = await loadEngine();
  engine.stage((tape) => writeNetwork(tape, conditions));
  const handle = new Handle(engine, "link");
  return {
    arrivalOf(sentMs) {
      const sent = check.finite(sentMs, "sentMs");
      // C++ rounds to microseconds, which must not bring a message before it was sent.
      return Math.max(sent, engine.result(engine.exports.link_arrival_of(handle.address, sent)).number());
    },
    set(changed) {
      engine.stage((tape) => writeNetwork(tape, changed));
      engine.checked(engine.exports.link_set(handle.address));
    },
    dispose: () => handle.dispose(),
  };
}
