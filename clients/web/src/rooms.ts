import * as check from "./checks.js";
import { download, routeUrl } from "./connection/http.js";
import { resolveToken, type Token } from "./connection/token.js";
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
  /** What the game has given to `World.setMetadata`. Absent if there is none. */
  readonly metadata?: Readonly<Record<string, string>>;
}

export interface ListRoomsOptions {
  /** By default, every game. */
  game?: string;
  /** For a server that has a secret or an issuer. Only the rooms that it opens are listed. */
  token?: Token | undefined;
  /** Default 10,000. */
  timeoutMs?: number;
  /** Only the rooms whose metadata has these values. */
  filter?: Readonly<Record<string, string>>;
  /** Up to 500. By default `listRooms` gives every room, and `watchRooms` 100. */
  limit?: number;
  /** The last room of the previous page. It need not be open any more. */
  after?: Pick<RoomListing, "game" | "name"> | undefined;
}

export const listKeys = ["game", "token", "timeoutMs", "filter", "limit", "after"];

export function timeoutOf({ timeoutMs }: Pick<ListRoomsOptions, "timeoutMs">): number {
  return Math.ceil(check.durationMs(timeoutMs, maxTimeoutMs, "options.timeoutMs") ?? 10_000);
}

/** The server checks the limits. */
export function writeQuery(
  query: URLSearchParams,
  { game, filter = {}, limit, after }: ListRoomsOptions,
): void {
  if (game !== undefined) query.set("game", check.text(game, "options.game"));
  for (const [name, value] of Object.entries(check.object(filter, "options.filter")))
    query.set(`filter.${name}`, check.text(value, `options.filter.${name}`));
  if (limit !== undefined) query.set("limit", `${check.whole(limit, "options.limit")}`);
  if (after !== undefined)
    query.set(
      "after",
      `${check.object(after, "options.after").game}/${check.text(after.name, "options.after.name")}`,
    );
}

/** A server's open rooms, in order of game, then name. `url` is its base, as for `connect`. */
export async function listRooms(url: string | URL, options: ListRoomsOptions = {}): Promise<RoomListing[]> {
  check.onlyKeys(options, listKeys, "options");
  const timeoutMs = timeoutOf(options);
  const token = await resolveToken(options.token);
  // The error that `fetch` would give quotes the token.
  if (/[^!-~]/.test(token)) throw new TypeError("options.token must be printable ASCII, with no spaces");
  const address = routeUrl(url, "http", "rooms");
  writeQuery(address.searchParams, options);
  const answer = decodeText(await download(address, { token, timeoutMs }));
  try {
    const { rooms } = JSON.parse(answer);
    check.expect(Array.isArray(rooms), "rooms", "an array", rooms);
    return rooms;
  } catch (cause) {
    throw new Error(`${address.origin}${address.pathname} did not answer with a list of rooms`, { cause });
  }
}
