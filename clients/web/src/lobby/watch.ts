import * as check from "../checks.js";
import { CloseCode, type Closure, ConnectionError, isTemporary } from "../connection/closure.js";
import { routeUrl } from "../connection/http.js";
import { Socket } from "../connection/socket.js";
import { resolveToken, type Token } from "../connection/token.js";
import { type ListRoomsOptions, listKeys, type RoomListing, timeoutOf, writeQuery } from "../rooms.js";
import { decodeText, encodeText } from "../wasm/tape.js";

/** Three times the server's interval between keepalives. */
const maxSilenceMs = 30_000;
const maxRetryMs = 2000;

export interface WatchRoomsOptions extends Omit<ListRoomsOptions, "token"> {
  /** A function is called for each connection. */
  token?: Token | undefined;
  /** Ends the loop. */
  signal?: AbortSignal | undefined;
}

/** A space sorts before any character of a name, so these keys sort by game, then name. */
const keyOf = ({ game, name }: RoomListing) => `${game} ${name}`;

/** One page of the list, as a connection reports it. */
class Watch {
  /** Set once the connection has ended. */
  closure: Closure | undefined;
  readonly #rooms = new Map<string, RoomListing>();
  readonly #socket: Socket;
  readonly #onNews: () => void;
  #hasChanged = false;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(url: URL, query: URLSearchParams, timeoutMs: number, onNews: () => void) {
    this.#onNews = onNews;
    this.#socket = new Socket(url.href, {
      open: () => this.#socket.send(encodeText(`${query}`)),
      message: (data) => this.#handleMessage(data),
      close: (closure) => this.close(closure),
    });
    this.#expectMessageWithin(timeoutMs);
  }

  /** Undefined if nothing has changed since the last call. */
  take(): RoomListing[] | undefined {
    if (!this.#hasChanged) return undefined;
    this.#hasChanged = false;
    return [...this.#rooms].sort(([a], [b]) => (a < b ? -1 : 1)).map(([, room]) => room);
  }

  close(closure: Closure = { code: CloseCode.normal, reason: "" }): void {
    clearTimeout(this.#timer);
    this.closure ??= closure;
    this.#socket.close(closure);
    this.#onNews();
  }

  #handleMessage(data: Uint8Array | string): void {
    this.#expectMessageWithin(maxSilenceMs);
    try {
      const { rooms, gone }: { rooms: RoomListing[]; gone?: string[] } = JSON.parse(
        decodeText(data as Uint8Array),
      );
      if (!gone) this.#rooms.clear();
      for (const address of gone ?? []) this.#rooms.delete(address.replace("/", " "));
      for (const room of rooms) this.#rooms.set(keyOf(room), room);
      this.#hasChanged ||= !gone || gone.length + rooms.length > 0;
      this.#onNews();
    } catch {
      this.close({ code: CloseCode.malformedMessage, reason: "the answer is not a list of rooms" });
    }
  }

  #expectMessageWithin(limitMs: number): void {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(
      () => this.close({ code: CloseCode.timedOut, reason: "no answer in time" }),
      limitMs,
    );
  }
}

/**
 * Yields a page of the list, and again whenever it has changed. A slow loop gets only the latest. After a first page
 * it reconnects by itself, and throws a ConnectionError only if the server refuses it for good.
 */
export async function* watchRooms(
  url: string | URL,
  options: WatchRoomsOptions = {},
): AsyncGenerator<RoomListing[], void> {
  check.onlyKeys(options, [...listKeys, "signal"], "options");
  const { token, signal } = options;
  const [address, query, timeoutMs] = [
    routeUrl(url, "ws", "rooms"),
    new URLSearchParams(),
    timeoutOf(options),
  ];
  writeQuery(query, options);

  let watch: Watch | undefined;
  let retryTimer: ReturnType<typeof setTimeout> | undefined;
  let hasHadPage = false;
  let wake = () => {};
  const news = () =>
    new Promise<void>((resolve) => {
      wake = resolve;
    });
  const stop = () => {
    clearTimeout(retryTimer);
    watch?.close();
  };
  signal?.addEventListener("abort", stop);
  try {
    while (!signal?.aborted) {
      const page = watch?.take();
      if (page) {
        hasHadPage = true;
        yield page;
      } else if (!watch) {
        query.set("token", await resolveToken(token));
        if (!signal?.aborted) watch = new Watch(address, query, timeoutMs, () => wake());
      } else if (!watch.closure) {
        await news();
      } else if (hasHadPage && isTemporary(watch.closure.code)) {
        // At random, so that a restarted server's watchers do not all come back at once.
        retryTimer = setTimeout(() => wake(), Math.random() * maxRetryMs);
        await news();
        watch = undefined;
      } else {
        throw new ConnectionError(watch.closure, "watch the rooms");
      }
    }
  } finally {
    signal?.removeEventListener("abort", stop);
    stop();
  }
}
