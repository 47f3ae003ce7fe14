import * as check from "./checks.js";
import { download, routeUrl } from "./http.js";
import { decodeText } from "./tape.js";

/** An open room, as it was at most a second ago. */
export interface RoomListing {
  readonly game: string;
  readonly name: string;
  /** Including those who are joining, or may still resume. */
  readonly players: number;
  readonly capacity: number;
  readonly locked: boolean;
}

/** The open rooms of one game, or of all. `url` is the server's base, as for `connect`. */
export async function listRooms(url: string | URL, options: { game?: string } = {}): Promise<RoomListing[]> {
  check.onlyKeys(options, ["game"], "options");
  const address = routeUrl(url, "http", "rooms");
  if (options.game !== undefined) address.searchParams.set("game", check.text(options.game, "options.game"));
  const answer = decodeText(await download(address));
  try {
    const { rooms } = JSON.parse(answer);
    check.expect(Array.isArray(rooms), "rooms", "an array", rooms);
    return rooms;
  } catch (cause) {
    throw new Error(`${address.origin}${address.pathname} did not answer with a list of rooms`, { cause });
  }
}
