import { outlivesPages } from "#websocket";
import * as check from "./checks.js";
import type { Token } from "./connection/token.js";
import { type NetworkConditions, writeNetwork } from "./network.js";
import { type Prediction, type WorldPrediction, writePrediction } from "./prediction.js";
import { type Smoothing, writeSmoothing } from "./scene/smoothing.js";
import type { AnyGame, Game } from "./schema/game.js";
import type { InputTape } from "./wasm/tape.js";

const maxTexts = 32;
const maxReconnectMs = 24 * 60 * 60 * 1000;

export interface ClientOptions<G extends Game = AnyGame> {
  game: string;
  /** Opened if nobody is in it. By default a player gets any room with a free seat. */
  room?: string;
  /** The key of a seat that has been reserved in `room`. */
  reservation?: string | undefined;
  /**
   * The options of a room that this client opens, for its game to check. With no `room`, the server opens a new room,
   * and names it with a short code. A room that exists is joined as it is.
   */
  create?: Readonly<Record<string, string>>;
  /** As `create`, and the room is in no list, and closed to quick join. */
  unlisted?: boolean;
  /** As `create`, and players who name no room may be sent to this one. */
  openToQuickJoin?: boolean;
  /** Reject with `CloseCode.roomNotFound` instead of opening a room. */
  mustExist?: boolean;
  /** With no `room`: join only a room whose metadata has these values. */
  filter?: Readonly<Record<string, string>>;
  /** Watch without taking a seat. */
  spectator?: boolean;
  /** From your back end or sign-in service. A function is called before each connection, so it can refresh the token. */
  token?: Token | undefined;
  smoothing?: Smoothing;
  /** Kinds to read from `scene.columns`, and to leave out of `scene.entities`. */
  columns?: readonly (keyof G["entities"] & string)[];
  /** Makes the connection worse, in both directions, to test a game with. */
  network?: NetworkConditions;
  /** For the game, which may refuse the join: a name or a password, say. At most 32. */
  joinOptions?: Readonly<Record<string, string>>;
  /** A page that is reloaded, or comes Back, gets its seat again. The seat is held when the page is closed, too. */
  keepSeat?: boolean;
  /** The `seat` of an earlier client. This client takes that seat over, or joins as usual if the seat is gone. */
  seat?: string | undefined;
  /** Join afresh, instead of closing, if a resume finds the seat gone, as after a restart of the server. */
  rejoin?: boolean;
  /** Cancels the attempt: `connect` rejects with its reason, and no seat is held. It does nothing once joined. */
  signal?: AbortSignal | undefined;
  /** How long to keep trying after the connection is lost. Default 30,000, or a day with `rejoin`; 0 is not at all. */
  reconnectForMs?: number;
  /** The least time between two messages of inputs and events, up to 200. Default 33. */
  batchIntervalMs?: number;
  prediction?: Prediction<G> | WorldPrediction<G> | undefined;
}

const roomFlags = ["unlisted", "openToQuickJoin", "mustExist"] as const;
const keys = [
  "game",
  "room",
  "reservation",
  "create",
  ...roomFlags,
  "filter",
  "spectator",
  "token",
  "smoothing",
  "columns",
  "network",
  "joinOptions",
  "keepSeat",
  "seat",
  "rejoin",
  "signal",
  "reconnectForMs",
  "batchIntervalMs",
  "prediction",
];

function writeTexts(tape: InputTape, texts: unknown, what: string): void {
  const entries = Object.entries(check.object(texts, what));
  check.expect(entries.length <= maxTexts, what, `at most ${maxTexts} values`, entries.length);
  tape.list(entries, ([name, value]) => {
    tape.text(name);
    tape.text(check.text(value, `${what}.${name}`));
  });
}

export function writeOptions(tape: InputTape, options: ClientOptions): void {
  check.onlyKeys(options, keys, "options");
  const { signal } = options;
  const isSignal = signal === undefined || typeof signal?.aborted === "boolean";
  check.expect(isSignal, "options.signal", "an AbortSignal", signal);
  tape.text(check.text(options.game, "options.game"));
  // An empty code names no room, so it must not become a quick join.
  tape.text(options.room === "" && options.mustExist ? " " : check.text(options.room ?? "", "options.room"));
  tape.number(check.boolean(options.spectator ?? false, "options.spectator"));
  writeSmoothing(tape, options.smoothing ?? {});
  writeNetwork(tape, options.network ?? {});
  writeTexts(tape, options.joinOptions ?? {}, "options.joinOptions");
  const rejoin = check.boolean(options.rejoin ?? false, "options.rejoin");
  const { reconnectForMs = rejoin ? maxReconnectMs : undefined } = options;
  tape.number(check.durationMs(reconnectForMs, maxReconnectMs, "options.reconnectForMs"));
  tape.number(check.durationMs(options.batchIntervalMs, 200, "options.batchIntervalMs"));
  tape.text(typeof options.token === "function" ? "" : check.text(options.token ?? "", "options.token"));
  tape.text(check.text(options.seat ?? "", "options.seat"));
  tape.number(rejoin);
  tape.text(check.text(options.reservation ?? "", "options.reservation"));
  tape.number(options.create !== undefined);
  if (options.create !== undefined) writeTexts(tape, options.create, "options.create");
  for (const flag of roomFlags) tape.number(check.boolean(options[flag] ?? false, `options.${flag}`));
  writeTexts(tape, options.filter ?? {}, "options.filter");
  tape.number(check.boolean(options.keepSeat ?? false, "options.keepSeat") || outlivesPages);
  writePrediction(tape, options.prediction);
}
