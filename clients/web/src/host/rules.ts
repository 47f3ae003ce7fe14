// What a hosted game is written against. It mirrors <tickwire/game.hpp> and <tickwire/world.hpp>.

import type { AnyGame, Entity, Game, GameEvent } from "../game.js";
import type { Avatar, StepInfo } from "../prediction.js";
import type { Rates } from "../schema.js";

/** Someone with a seat in a room. It is the same object from `join` to `leave`. */
export interface Player {
  readonly id: number;
  /** As in `JoinRequest`. */
  readonly options: Readonly<Record<string, string>>;
  readonly claims: Readonly<Record<string, string>>;
  /** The id of the entity that the player's inputs steer, and which the player owns, or 0. The game sets it. */
  avatar: number;
  /** False while the seat is held for a resume. */
  readonly isConnected: boolean;
  /** The moment, in frames, that the player was looking at when making the latest input. See `World.rewind`. */
  readonly seen: number;
}

/** Someone at a room's door. Only the first answer counts, and none does once the client has waited 10 s. */
export interface JoinRequest {
  /** From the client, so trust them no more than any other input. What you set here reaches `Player.options`. */
  readonly options: Record<string, string>;
  /** Of the client's token, which the server has verified. Empty if the server has no secret. */
  readonly claims: Readonly<Record<string, string>>;
  readonly isSpectator: boolean;
  accept(): void;
  /** The client is given the reason. */
  refuse(reason: string): void;
}

/** The rules of one room. An exception, or a returned promise that rejects, closes this room and no other. */
export interface Rules<G extends Game = AnyGame> {
  /** Accepts or refuses a player or a spectator, now or later. Without it, all are accepted. */
  admit?(request: JoinRequest): void;
  /** Each `join` has its `leave`, unless the game throws. A resume causes neither. */
  join?(player: Player): void;
  leave?(player: Player): void;
  /**
   * Moves a player by one tick's worth. Called once for each input, in order, and over time never more often
   * than the tick rate. The values are finite and within their properties' ranges. A player who has been quiet
   * for half a second gets inputs of zeros. `info` is for a step that the client predicts with too.
   */
  applyInput?(player: Player, input: Readonly<G["input"]>, info: StepInfo): void;
  /** Called once for each event that a player sends, in order. It may be of any of the schema's kinds. */
  handleEvent?(player: Player, event: GameEvent<G>): void;
  /** Moves everything else. Called once for each frame, after the inputs. */
  tick?(): void;
  /** The last call, however the room has ended: the place to clear timers. */
  dispose?(): void;
}

/** One room, as its game sees it. Whatever the game leaves in the entities reaches the clients. */
export interface World<G extends Game = AnyGame> {
  /** The name by which clients join the room. */
  readonly roomName: string;
  /** The room's properties, to be changed in place. */
  readonly room: NonNullable<G["room"]>;
  /** In ascending order of id. Spawning and despawning do not disturb a loop over it. */
  readonly entities: readonly Avatar<G>[];
  /** The frame being simulated. It keeps pace with real time, so it jumps after a stall: compare it with `>=`. */
  readonly frame: number;
  readonly rates: Rates;

  /**
   * The values are copied, and those that are left out are zero or empty. The player `owner` also sees the
   * entity's owner-only properties.
   */
  spawn<Name extends keyof G["entities"]>(
    kind: Name,
    values?: Partial<G["entities"][Name]>,
    owner?: number,
  ): Avatar<G, Name>;
  /** Does nothing if the entity is gone. */
  despawn(id: number): void;
  find(id: number): Avatar<G> | undefined;
  /** Throws if the entity is gone. */
  at(id: number): Avatar<G>;
  /** Shows an entity to everyone, however far beyond the schema's view it is. */
  setAlwaysVisible(id: number, isAlwaysVisible: boolean): void;

  /**
   * Copies of the entities as clients drew them at a moment, usually `Player.seen`: on the straight line between
   * two snapshots. The moment is clamped to `maxRewindMs`.
   */
  rewind(moment: number): Entity<G>[];

  /** To every player and spectator. Properties that are left out are zero or empty. */
  broadcast<Name extends keyof G["events"]>(kind: Name, values?: Partial<G["events"][Name]>): void;
  /** To one player alone, if that player has a seat. */
  send<Name extends keyof G["events"]>(player: number, kind: Name, values?: Partial<G["events"][Name]>): void;

  // These take effect with the next snapshot. Clients are given the reasons.

  kick(player: number, reason: string): void;
  /** A locked room takes no new players, but those who have seats can resume. */
  setLocked(isLocked: boolean): void;
  /** Everyone gets a last snapshot, and leaves. */
  close(reason: string): void;
}
