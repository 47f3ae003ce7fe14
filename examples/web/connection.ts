import {
  type Client,
  type ClientOptions,
  CloseCode,
  ConnectionError,
  type ConnectionState,
  connect,
  type Game,
} from "tickwire";
import { find, setText } from "./dom.js";
import { type Notice, showNotice, showSetback } from "./notice.js";
import { offerStats } from "./stats.js";
import { afresh, explain, onReturn } from "./status.js";
import { token } from "./token.js";

/** The server that this page came from. */
export const serverUrl = new URL(".", location.href).href;

const stateNames = {
  connecting: "Connecting…",
  joined: "Connected",
  reconnecting: "Reconnecting…",
  closed: "Offline",
};

const roomRefusals = new Set<number>([CloseCode.invalidName, CloseCode.roomFull, CloseCode.roomLocked]);
const anyRoom = { text: "Join another room", href: location.pathname + location.hash };

function showState(state: ConnectionState): void {
  const indicator = find(".connection");
  indicator.dataset.state = state;
  setText(indicator, stateNames[state]);
}

export function showClosed(notice: Notice): void {
  showState("closed");
  showNotice(notice);
}

/**
 * Joins a game on the server that this page came from, in the room that `?room=` names, and keeps the page's
 * connection indicator up to date. On failure it tells the user why, and gives undefined.
 */
export async function join<G extends Game>(
  options: ClientOptions<G>,
  ifUnknownGame?: Notice,
): Promise<Client<G> | undefined> {
  const room = new URLSearchParams(location.search).get("room") || undefined;
  showState("connecting");
  try {
    const client = await connect<G>(serverUrl, { room, token, keepSeat: true, rejoin: true, ...options });
    showState(client.state);
    client.on("state", ({ state }) => showState(state));
    onReturn(client, (isAfresh) => isAfresh && showSetback(afresh));
    offerStats(client);
    client.on("close", (closure) => showClosed({ title: "Disconnected", detail: explain(closure) }));
    return client;
  } catch (error) {
    const refused = error instanceof ConnectionError;
    const advice = refused && error.code === CloseCode.unknownGame ? ifUnknownGame : undefined;
    const link = room && refused && roomRefusals.has(error.code) ? anyRoom : undefined;
    showClosed(advice ?? { title: "Could not join", detail: refused ? explain(error) : String(error), link });
    return undefined;
  }
}

/** Shows the room, the given counts of things in it, and the round trip. */
export function showReadings<G extends Game>(client: Client<G>, counts: Record<string, number>): void {
  const readings = [
    `Room ${client.room.name}`,
    ...Object.entries(counts).map(([noun, count]) => `${count} ${noun}${count === 1 ? "" : "s"}`),
    `${Math.round(client.stats.roundTripMs)} ms`,
  ];
  setText(find(".readings"), readings.join(" · "));
}
