import { randomBytes } from "#websocket";
import * as check from "../checks.js";
import { CloseCode, type Closure, ConnectionError, isTemporary } from "../connection/closure.js";
import { routeUrl } from "../connection/http.js";
import { Socket } from "../connection/socket.js";
import { resolveToken, type Token } from "../connection/token.js";
import { decodeText, encodeText } from "../wasm/tape.js";

/** Longer than the gateway waits for the matcher or for a room. */
const maxSilenceMs = 15_000;
/** Without news for this long, asking again could earn a second match: the server remembers one for a minute. */
const maxOutageMs = 30_000;
const maxRetryMs = 1000;

export interface QueueProgress {
  waitedMs: number;
  /** The players in the queue, including this one. */
  waiting: number;
  /** How far from the ticket's rating the default rule looks by now. */
  gap: number;
  /** How many of the party have yet to come. */
  missing: number;
}

export interface FindMatchOptions {
  game: string;
  /** By default, the game's first. */
  queue?: string | undefined;
  /** A function is called for each connection. */
  token?: Token | undefined;
  /** Each of the party's players gives the same. They wait until all have come, and play in one team. */
  party?: { code: string; size: number } | undefined;
  /** For the game's grouping rule. At most 16, of 1,024 bytes in all. */
  options?: Readonly<Record<string, string>> | undefined;
  /** Cancels the wait: `findMatch` rejects with its reason. */
  signal?: AbortSignal | undefined;
  /** Called about once a second. If it throws, the wait ends with that error. */
  onProgress?: ((progress: QueueProgress) => void) | undefined;
}

/** The options with which `connect` takes the reserved seat. */
export interface Match {
  game: string;
  room: string;
  reservation: string;
  mustExist: true;
  token: Token | undefined;
}

/** All that a FindMatch message says, but for the token. */
function requestOf(options: FindMatchOptions) {
  check.onlyKeys(options, ["game", "queue", "token", "party", "options", "signal", "onProgress"], "options");
  const { party, onProgress = () => {} } = options;
  check.expect(typeof onProgress === "function", "options.onProgress", "a function", onProgress);
  if (party !== undefined) {
    check.onlyKeys(party, ["code", "size"], "options.party");
    check.text(party.code, "options.party.code");
    const isFit = Number.isInteger(party.size) && party.size >= 1 && party.size < 2 ** 32;
    check.expect(isFit, "options.party.size", "a whole number from 1 up", party.size);
  }
  for (const [name, value] of Object.entries(check.object(options.options ?? {}, "options.options")))
    check.text(value, `options.options.${name}`);
  return {
    game: check.text(options.game, "options.game"),
    queue: check.text(options.queue ?? "", "options.queue"),
    key: Array.from(randomBytes(12), (byte) => byte.toString(16).padStart(2, "0")).join(""),
    party,
    options: options.options,
  };
}

/** Like `new Promise`, but the signal rejects it. Once it has settled, what `start` has returned is called. */
function abortable<T>(
  signal: AbortSignal | undefined,
  start: (resolve: (value: T) => void, reject: (cause: unknown) => void) => (() => void) | undefined,
): Promise<T> {
  let stop: (() => void) | undefined;
  let abort = () => {};
  return new Promise<T>((resolve, reject) => {
    signal?.throwIfAborted();
    abort = () => reject(signal?.reason);
    signal?.addEventListener("abort", abort);
    stop = start(resolve, reject);
  }).finally(() => {
    signal?.removeEventListener("abort", abort);
    stop?.();
  });
}

function parseNews(data: Uint8Array | string): { room?: string; progress?: QueueProgress } | undefined {
  try {
    return JSON.parse(decodeText(data as Uint8Array)) ?? undefined;
  } catch {
    return undefined;
  }
}

interface Listener {
  sent(): void;
  progress(progress: QueueProgress): void;
  /** With the room, or with why the connection has ended. */
  end(outcome: string | Closure): void;
}

/** Asks on one connection. Returns the function that hangs up. */
function ask(url: URL, request: object, listener: Listener): () => void {
  let timer: ReturnType<typeof setTimeout> | undefined;
  const hangUp = (closure: Closure = { code: CloseCode.normal, reason: "" }) => {
    clearTimeout(timer);
    socket.close(closure);
    listener.end(closure);
  };
  const expectNews = () => {
    clearTimeout(timer);
    timer = setTimeout(() => hangUp({ code: CloseCode.timedOut, reason: "no answer in time" }), maxSilenceMs);
  };
  const socket = new Socket(url.href, {
    open() {
      socket.send(encodeText(JSON.stringify(request)));
      listener.sent();
    },
    message(data) {
      expectNews();
      const news = parseNews(data);
      if (!news) hangUp({ code: CloseCode.malformedMessage, reason: "the answer is not a queue's" });
      else if (news.room) listener.end(news.room);
      else if (news.progress) listener.progress(news.progress);
    },
    close: hangUp,
  });
  expectNews();
  return hangUp;
}

/**
 * Waits in one of the game's queues, through lost connections, until a seat has been reserved in a new room. Rejects
 * with a ConnectionError if the server refuses, or has had no news for 30 s.
 */
export async function findMatch(url: string | URL, options: FindMatchOptions): Promise<Match> {
  const address = routeUrl(url, "ws", "queue");
  const request = requestOf(options);
  const { token, signal, onProgress } = options;
  // The wall clock, since the other may stand still while the device sleeps.
  let lastNews = Date.now();
  let hasHadNews = false;
  let hasAsked = false;
  let latestToken = "";
  for (let failure: Closure | undefined; ; ) {
    latestToken = await abortable<string>(signal, (resolve, reject) => {
      // An outage that cuts the connection may cut off the token's issuer too.
      resolveToken(token).then(resolve, (cause) => (latestToken ? resolve(latestToken) : reject(cause)));
      return undefined;
    });
    if (failure && Date.now() - lastNews > maxOutageMs) throw new ConnectionError(failure, "find a match");
    const outcome: string | Closure = await abortable<string | Closure>(signal, (end, fail) =>
      ask(
        address,
        { ...request, token: latestToken, isRetry: hasAsked },
        {
          sent() {
            hasAsked = true;
          },
          progress(progress) {
            [lastNews, hasHadNews] = [Date.now(), true];
            try {
              onProgress?.(progress);
            } catch (error) {
              fail(error);
            }
          },
          end,
        },
      ),
    );
    if (typeof outcome === "string")
      return { game: request.game, room: outcome, reservation: request.key, mustExist: true, token };
    // A first request that was turned down has left no ticket behind.
    const isRefusal = !hasHadNews && !failure && (!hasAsked || outcome.code >= CloseCode.unavailable);
    if (isRefusal || !isTemporary(outcome.code)) throw new ConnectionError(outcome, "find a match");
    failure = outcome;
    // At random, so that a dead gateway's players do not all come back at once.
    await abortable<void>(signal, (resolve) => {
      const timer = setTimeout(resolve, Math.random() * maxRetryMs);
      return () => clearTimeout(timer);
    });
  }
}
