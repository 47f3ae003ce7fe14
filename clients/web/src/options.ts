import * as check from "./checks.js";
import { type NetworkConditions, writeNetwork } from "./network.js";
import { type Smoothing, writeSmoothing } from "./smoothing.js";
import type { InputTape } from "./tape.js";

export interface ClientOptions {
  game: string;
  /** Opened if nobody is in it. The game's name by default. */
  room?: string;
  /** Watch without taking a seat. */
  spectator?: boolean;
  smoothing?: Smoothing;
  /** Makes the connection worse, in both directions, to test a game with. */
  network?: NetworkConditions;
}

export function writeOptions(tape: InputTape, options: ClientOptions): void {
  check.onlyKeys(options, ["game", "room", "spectator", "smoothing", "network"], "options");
  tape.text(check.text(options.game, "options.game"));
  tape.text(check.text(options.room ?? "", "options.room"));
  tape.number(check.boolean(options.spectator ?? false, "options.spectator"));
  writeSmoothing(tape, options.smoothing ?? {});
  writeNetwork(tape, options.network ?? {});
}
