import { setTimeout as pause } from "node:timers/promises";
import { CloseCode, ConnectionError } from "../connection/closure.js";
import { routeUrl } from "../connection/http.js";
import type { Description } from "../schema/description.js";
import type { HostOptions } from "./options.js";
import { type Plan, planOf } from "./plan.js";
import { Session } from "./session.js";

// Each wait is random within a window that doubles, so that hosts do not all come back at once.
const firstWindowMs = 1000;
const widestWindowMs = 10_000;

/** A game that this process is hosting. */
export interface Host {
  /**
   * Resolves after `stop`. Rejects with a ConnectionError if the server refuses the host permanently, as when
   * its token has expired before a reconnection. If unhandled, that rejection ends the process.
   */
  readonly stopped: Promise<void>;
  /** Ends every room, and the connection. Returns `stopped`. */
  stop(): Promise<void>;
}

function isTemporary(error: unknown): boolean {
  // Any other error comes from the `token` function.
  if (!(error instanceof ConnectionError)) return true;
  const { code } = error;
  const isBetween = (first: number, last: number) => code >= first && code <= last;
  return (
    code === CloseCode.goingAway || code === CloseCode.lost || isBetween(1011, 1014) || isBetween(4100, 4199)
  );
}

/** Runs one connection until it closes, and then throws the reason. */
async function serve(url: URL, plan: Plan, stop: AbortSignal, onAccepted: () => void): Promise<never> {
  const token = await plan.token();
  stop.throwIfAborted();
  const session = new Session(url, plan, token, onAccepted);
  const leave = () => session.close({ code: CloseCode.normal, reason: "the host has stopped" });
  stop.addEventListener("abort", leave);
  const closure = await session.ended;
  stop.removeEventListener("abort", leave);
  throw new ConnectionError(closure, `host ${plan.definition.game}`);
}

/**
 * Reconnects after each loss, but only once a first connection has shown that the address and the game are
 * right.
 */
async function keepServing(url: URL, plan: Plan, stop: AbortSignal, onAccepted: () => void): Promise<void> {
  let windowMs: number | undefined;
  while (!stop.aborted) {
    const error: unknown = await serve(url, plan, stop, () => {
      windowMs = firstWindowMs;
      onAccepted();
    }).catch((cause) => cause);
    if (stop.aborted) return;
    if (windowMs === undefined || !isTemporary(error)) throw error;

    const reason = error instanceof ConnectionError ? error.reason : String(error);
    plan.definition.onError(
      new Error(`${plan.definition.game} is offline, and will try again: ${reason}`, { cause: error }),
    );
    await pause(Math.random() * windowMs, undefined, { signal: stop }).catch(() => {});
    windowMs = Math.min(2 * windowMs, widestWindowMs);
  }
}

/**
 * Hosts a game on the server whose base is `url`, such as `ws://127.0.0.1:8080`, and resolves once players
 * can join. Rejects with a ConnectionError if the server cannot be reached or refuses. If the connection is
 * lost later, the host reconnects and its rooms start afresh.
 */
export async function host<const D extends Description>(
  url: string | URL,
  options: HostOptions<D>,
): Promise<Host> {
  const address = routeUrl(url, "ws", "host");
  const plan = planOf(options as unknown as HostOptions);
  const stopper = new AbortController();
  let onAccepted = () => {};
  const accepted = new Promise<void>((resolve) => {
    onAccepted = resolve;
  });
  const running = keepServing(address, plan, stopper.signal, onAccepted);
  await Promise.race([accepted, running]);
  // A new promise, because the race has marked a rejection of `running` as handled.
  const stopped = running.then();
  return {
    stopped,
    stop() {
      stopper.abort();
      return stopped;
    },
  };
}
