import * as check from "./checks.js";
import { download, routeUrl } from "./connection/http.js";
import { decodeText } from "./wasm/tape.js";

const maxTimeoutMs = 1_000_000;

/** An open room, as it was at most a second ago. */
export interface RoomListing {
  readonly game: string;
  readonly name: string;
  /** Including those who are joining, or may still resume. */
  readonly players: number;
  readonly capacity: number;
  readonly locked: boolean;
}

export interface ListRoomsOptions {
  /** By default, every game. */
  game?: string;
  /** For a server that has a secret. Only the rooms that it opens are listed. */
  token?: string | undefined;
  /** Default 10,000. */
  timeoutMs?: number;
}

/** A server's open rooms. `url` is its base, as for `connect`. */
export async function listRooms(url: string | URL, options: ListRoomsOptions = {}): Promise<RoomListing[]> {
  check.onlyKeys(options, ["game", "token", "timeoutMs"], "options");
  const timeoutMs = Math.ceil(
    check.durationMs(options.timeoutMs, maxTimeoutMs, "options.timeoutMs") ?? 10_000,
  );
  const token = check.text(options.token ?? "", "options.token");
  // The error that `fetch` would give quotes the token.
  if (/[^!-~]/.test(token)) throw new TypeError("options.token must be printable ASCII, with no spaces");
  const address = routeUrl(url, "http", "rooms");
  if (options.game !== undefined) address.searchParams.set("game", check.text(options.game, "options.game"));
  const answer = decodeText(await download(address, { token, timeoutMs }));
  try {
    const { rooms } = JSON.parse(answer);
    check.expect(Array.isArray(rooms), "rooms", "an array", rooms);
    return rooms;
  } catch (cause) {
    throw new Error(`${address.origin}${address.pathname} did not answer with a list of rooms`, { cause });
  }
}
