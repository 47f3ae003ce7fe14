import type { Client } from "../client.js";
import type { Closure } from "../connection/closure.js";
import type { AnyGame, Entity, Game, GameEvent } from "../schema/game.js";

export interface TestJoinOptions {
  /** What a client gives as `joinOptions`. */
  options?: Readonly<Record<string, string>>;
  /** The claims of the client's token, as if the server had verified them. */
  claims?: Readonly<Record<string, string>>;
  /** Watch without taking a seat. */
  spectator?: boolean;
  /** How far `Player.seen` is behind the present, to test `World.rewind` with. Nothing arrives later for it. */
  lagMs?: number;
}

/** What one client has of a room. It is a copy, which later frames leave as it is. */
export interface TestView<G extends Game = AnyGame> {
  readonly room: Readonly<G["room"]>;
  /** In ascending order of id. */
  readonly entities: readonly Entity<G>[];
  find(id: number): Entity<G> | undefined;
  /** Undefined if the entity is of another kind. */
  find<Kind extends keyof G["entities"]>(id: number, kind: Kind): Entity<G, Kind> | undefined;
}

/**
 * A player or a spectator of a `TestRoom`. What it sends is checked and rounded as a `Client`'s is, and reaches the
 * rules from the next frame on. `request` steps the room until the answer comes, and its time limit is in the room's time.
 */
export interface TestPlayer<G extends Game = AnyGame>
  extends Pick<Client<G>, "avatar" | "setInput" | "press" | "send" | "request" | "setCamera"> {
  /** As in `Player.id`, or 0 for a spectator. */
  readonly id: number;
  /** Every event that has arrived, oldest first. Empty the array to see only later ones. */
  readonly events: GameEvent<G>[];
  /** Why the client has closed for good, once it has. */
  readonly closure: Closure | undefined;

  /** The entities and values that this client has been sent. It stands still while the client is away or closed. */
  view(): TestView<G>;
  /** Loses the connection. The seat is held for the game's `graceMs`. */
  disconnect(): void;
  /** Reconnects, and gets the events that were missed. If the seat is gone, the client closes instead. */
  resume(): void;
  /** Closes the client and gives up its seat. The rules get its waiting events first. */
  leave(): void;
}
