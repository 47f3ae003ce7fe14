import { type Client, listRooms, type RoomListing } from "tickwire";
import { serverUrl } from "../../web/connection.js";
import { create, find } from "../../web/dom.js";
import { token } from "../../web/token.js";
import type { Arena } from "./game.js";

const refreshMs = 5000;
const maxRooms = 5;

function entry({ name, players, capacity }: RoomListing): HTMLElement {
  const query = new URLSearchParams(location.search);
  query.set("room", name);
  const link = Object.assign(create("a", name), { href: `?${query}${location.hash}` });
  const item = create("li");
  item.append(link, create("span", `${players} / ${capacity}`));
  return item;
}

/** Keeps links to the busiest other rooms that have a free seat, for as long as the client lasts. */
export async function showOtherRooms(client: Client<Arena>): Promise<void> {
  let shown = "";
  while (client.state !== "closed") {
    // The connection's indicator already shows a server that does not answer.
    const listed =
      client.state === "joined" ? await listRooms(serverUrl, { game: "arena", token }).catch(() => []) : [];
    const rooms = listed
      .filter(
        ({ name, players, capacity, locked }) => name !== client.room.name && !locked && players < capacity,
      )
      .sort((a, b) => b.players - a.players)
      .slice(0, maxRooms);
    // Replacing the links without need would take the keyboard's focus from them.
    if (JSON.stringify(rooms) !== shown) find("#rooms ul").replaceChildren(...rooms.map(entry));
    shown = JSON.stringify(rooms);
    find("#rooms").hidden = rooms.length === 0;
    await new Promise((resolve) => setTimeout(resolve, refreshMs));
  }
}
