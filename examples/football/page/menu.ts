import { type Client, type ClientOptions, CloseCode, ConnectionError } from "tickwire";
import { findMatch, type QueueProgress } from "tickwire/lobby";
import { find } from "../../web/dom.js";
import { explain } from "../../web/status.js";
import type { Football } from "../schema.js";
import "./menu.css";

type Way = Omit<ClientOptions<Football>, "game">;
type Connect = (options: ClientOptions<Football>) => Promise<Client<Football>>;

const game = "football";
const menu = find<HTMLDialogElement>("#menu");
const choices = find<HTMLFieldSetElement>("#choices");
const [name, code] = [find<HTMLInputElement>("#name"), find<HTMLInputElement>("#code")];
const [search, problem] = [find("#search"), find("#problem")];

function showProgress({ waitedMs, waiting, gap }: QueueProgress): void {
  const seconds = Math.floor(waitedMs / 1000);
  find("#search output").textContent = `${Math.floor(seconds / 60)}:${`${seconds % 60}`.padStart(2, "0")}`;
  find("#search p").textContent = `${waiting} in the queue, looking within ${Math.round(gap)} rating points`;
}

async function waitForRival(): Promise<Way> {
  const impatience = new AbortController();
  find("#cancel").onclick = () => impatience.abort();
  find("#search output").textContent = "0:00";
  find("#search p").textContent = "Entering the queue";
  [choices.hidden, search.hidden] = [true, false];
  find("#cancel").focus();
  try {
    return await findMatch(location.origin, { game, signal: impatience.signal, onProgress: showProgress });
  } finally {
    [choices.hidden, search.hidden] = [false, true];
  }
}

/** Resolves to the player's next choice. */
function nextWay(): Promise<Way> {
  if (!menu.open) menu.show();
  choices.disabled = false;
  return new Promise((resolve) => {
    function choose(way: Way | Promise<Way>): false {
      choices.disabled = true;
      problem.textContent = "";
      resolve(way);
      return false;
    }
    find("#quick").onclick = () => choose({});
    find("#ranked").onclick = () => choose(waitForRival());
    // Seats are kept by the room that was asked for, so this one would pass for a seat of quick play.
    find("#private").onclick = () => choose({ unlisted: true, keepSeat: false });
    find("#menu form").onsubmit = () => choose({ room: code.value.trim().toUpperCase(), mustExist: true });
  });
}

/** The address leads back to the match, so that a reload skips the menu. */
function enter(client: Client<Football>, way: Way): void {
  const room = way.room || way.unlisted ? client.room.name : "";
  history.replaceState(null, "", `?${new URLSearchParams({ name: name.value, ...(room && { room }) })}`);
  menu.close();
  find("#match").hidden = false;
  find("#invitation").hidden = !room || room.startsWith("match-");
  find("#invitation b").textContent = room;
  find("#leave").onclick = () => client.leave().then(() => location.assign(location.pathname));
}

/** Shows the menu until the player is in a match. */
export async function chooseMatch(connect: Connect): Promise<Client<Football>> {
  const query = new URLSearchParams(location.search);
  const room = query.get("room") ?? "";
  [name.value, code.value] = [query.get("name") ?? "", room];
  let chosen = query.has("name") ? Promise.resolve<Way>(room ? { room, unlisted: true } : {}) : nextWay();
  for (; ; chosen = nextWay()) {
    try {
      const way = await chosen;
      const client = await connect({ game, joinOptions: { name: name.value }, ...way });
      enter(client, way);
      return client;
    } catch (error) {
      if (error instanceof DOMException && error.name === "AbortError") continue;
      if (!(error instanceof ConnectionError)) throw error;
      const isWrongCode = error.code === CloseCode.roomNotFound || error.code === CloseCode.invalidName;
      problem.textContent = isWrongCode ? "No match has that code." : explain(error);
    }
  }
}
