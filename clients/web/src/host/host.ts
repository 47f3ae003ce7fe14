import { setTimeout as pause } from "node:timers/promises";
import { ConnectionError, isTemporary } from "../connection/closure.js";
import { routeUrl } from "../connection/http.js";
import type { Description } from "../schema/description.js";
import type { HostOptions } from "./options.js";
import { type Plan, planOf } from "./plan.js";
import { Session } from "./session.js";

// Each wait is random within a window that doubles, so that hosts do not all come back at once.
const firstWindowMs = 250;
const widestWindowMs = 10_000;

/** A game that this process is hosting. */
export interface Host {
  /**
   * Resolves after `drain` or `stop`. Rejects with a ConnectionError if the server refuses the host permanently, as when
   * its token has expired before a reconnection. If unhandled, that rejection ends the process.
   */
  readonly stopped: Promise<void>;
  /**
   * Takes no new rooms. Rooms whose rules have `save` move to another host with nothing rolled back, or wait for one.
   * The others play to their end. Returns `stopped`, which resolves once the process may exit with nothing lost.
   */
  drain(): Promise<void>;
  /** Like `drain`, but ends the rooms that cannot move. Returns `stopped`. */
  stop(): Promise<void>;
}

/** After `drain` there is no new connection. `stop` implies `drain`. */
interface Signals {
  readonly drain: AbortSignal;
  readonly stop: AbortSignal;
}

function mayPass(error: unknown): boolean {
  // Any other error comes from the `token` function.
  return !(error instanceof ConnectionError) || isTemporary(error.code);
}

/** Runs one connection until it closes, and then throws the reason. */
async function serve(url: URL, plan: Plan, { drain, stop }: Signals, onAccepted: () => void): Promise<never> {
  const token = await plan.token();
  drain.throwIfAborted();
  const session = new Session(url, plan, token, onAccepted);
  const [onDrain, onStop] = [() => session.drain(), () => session.stop()];
  drain.addEventListener("abort", onDrain);
  stop.addEventListener("abort", onStop);
  const closure = await session.ended;
  drain.removeEventListener("abort", onDrain);
  stop.removeEventListener("abort", onStop);
  throw new ConnectionError(closure, `host ${plan.definition.game}`);
}

/**
 * Reconnects after each loss, but only once a first connection has shown that the address and the game are
 * right.
 */
async function keepServing(url: URL, plan: Plan, signals: Signals, onAccepted: () => void): Promise<void> {
  const { drain } = signals;
  let windowMs: number | undefined;
  while (!drain.aborted) {
    const error: unknown = await serve(url, plan, signals, () => {
      windowMs = firstWindowMs;
      onAccepted();
    }).catch((cause) => cause);
    if (drain.aborted) return;
    if (windowMs === undefined || !mayPass(error)) throw error;

    const reason = error instanceof ConnectionError ? error.reason : String(error);
    plan.definition.onError(
      new Error(`${plan.definition.game} is offline, and will try again: ${reason}`, { cause: error }),
    );
    await pause(Math.random() * windowMs, undefined, { signal: drain }).catch(() => {});
    windowMs = Math.min(2 * windowMs, widestWindowMs);
  }
}

/**
 * Hosts a game on the server whose base is `url`, such as `ws://127.0.0.1:8080`, and resolves once players
 * can join. Rejects with a ConnectionError if the server cannot be reached or refuses. If the connection is
 * lost later, the host reconnects. Rooms whose rules have `save` go on from their last save, here or on another host.
 */
export async function host<const D extends Description>(
  url: string | URL,
  options: HostOptions<D>,
): Promise<Host> {
  return hostPlan(routeUrl(url, "ws", "host"), planOf(options as unknown as HostOptions));
}

/** @internal `address` is the server's route for hosts. */
export async function hostPlan(address: URL, plan: Plan): Promise<Host> {
  const [drainer, stopper] = [new AbortController(), new AbortController()];
  let onAccepted = () => {};
  const accepted = new Promise<void>((resolve) => {
    onAccepted = resolve;
  });
  const running = keepServing(address, plan, { drain: drainer.signal, stop: stopper.signal }, onAccepted);
  await Promise.race([accepted, running]);
  // A new promise, because the race has marked a rejection of `running` as handled.
  const stopped = running.then();
  return {
    stopped,
    drain() {
      drainer.abort();
      return stopped;
    },
    stop() {
      stopper.abort();
      drainer.abort();
      return stopped;
    },
  };
}
