// What a game is written against. It mirrors <tickwire/game.hpp> and <tickwire/world.hpp>.

import type { Avatar, StepInfo } from "../prediction.js";
import type { AnyGame, Entity, Game, GameEvent } from "../schema/game.js";
import type { Rates } from "../schema/schema.js";

/** A player who has a seat in the room. It is the same object from `join` to `leave`. */
export interface Player {
  readonly id: number;
  /** As in `JoinRequest`. */
  readonly options: Readonly<Record<string, string>>;
  readonly claims: Readonly<Record<string, string>>;
  /** The id of the entity that the player's inputs steer, and which the player owns, or 0. The game sets it. */
  avatar: number;
  /** False while the seat is held for a resume. */
  readonly isConnected: boolean;
  /** The time, in frames, that was on the player's screen at the latest input. See `World.rewind`. */
  readonly seen: number;
  /** The names of the player's groups, such as a team: at most 16. The game sets them. */
  groups: string[];
}

/** A client's request to join. Only the first answer counts, and only within 10 s of the request. */
export interface JoinRequest {
  /** These come from the client, so do not trust them. Changes made here reach `Player.options`. */
  readonly options: Record<string, string>;
  /** The claims of the client's token, which the server has verified. Empty if the server has no secret. */
  readonly claims: Readonly<Record<string, string>>;
  readonly isSpectator: boolean;
  /** A player's first groups, or a spectator's groups. Set them before `accept`. */
  groups: string[];
  /** Set it before `accept` to show a spectator all that `canSee` governs. By default a spectator sees none of it. */
  seesAll: boolean;
  accept(): void;
  /** The client is given the reason. */
  refuse(reason: string): void;
}

type RequestsOf<G> = G extends { requests?: infer Requests } ? NonNullable<Requests> : never;

/**
 * A request from a player, whose client waits for the answer. Comparing `kind` narrows it. Answer it now or
 * later. Only the first answer counts.
 */
export type Request<G extends Game = AnyGame, K extends keyof RequestsOf<G> = keyof RequestsOf<G>> = {
  [Name in K]: RequestsOf<G>[Name] extends { args?: infer Args; reply?: infer Reply }
    ? {
        readonly kind: Name;
        readonly args: Readonly<Args>;
        /** Properties that are left out are zero or empty. If this throws, the request is still unanswered. */
        reply(values?: Partial<Reply>): void;
        /** The client is given the message, cut to 4,096 bytes. */
        fail(message: string): void;
      }
    : never;
}[K];

/** The rules of one room. An exception, or a returned promise that rejects, closes this room and no other. */
export interface Rules<G extends Game = AnyGame> {
  /** Accepts or refuses a player or a spectator, now or later. Without it, all are accepted. */
  admit?(request: JoinRequest): void;
  /** Each `join` is followed by a `leave`, unless the game throws or the room moves. A resume causes neither. */
  join?(player: Player): void;
  leave?(player: Player): void;
  /**
   * Applies one tick of a player's input. Called once for each input, in order, and on average no more often
   * than the tick rate. The values are finite and within their properties' ranges. A player who has sent
   * nothing for half a second gets inputs of zeros. `info` lets the same step function serve the client's
   * prediction.
   */
  applyInput?(player: Player, input: Readonly<G["input"]>, info: StepInfo): void;
  /** Called once for each event that a player sends, in order. It may be of any of the schema's kinds. */
  handleEvent?(player: Player, event: GameEvent<G>): void;
  /** Called once for each request that a player makes, in order with the player's events. */
  handleRequest?(player: Player, request: Request<G>): void;
  /** Called when a timer of `World.setTimer` is due, before that frame's events and inputs. */
  handleTimer?(name: string, data: unknown): void;
  /**
   * Simulates everything that inputs do not move. Called once for each frame, after the inputs. A room without
   * it sleeps while there are no inputs to apply.
   */
  tick?(): void;
  /**
   * Whether the player is sent the entity. It governs each kind that the schema's `visibleTo` leaves out, and
   * whatever is visible to "canSee". It is asked before each snapshot, and must change nothing. It is asked once
   * more about a despawned entity, which the world does not have, and an exception then counts as false.
   */
  canSee?(player: Player, entity: Avatar<G>): boolean;
  /**
   * The predicted entities were set from outside, by rounding or by a snapshot: copy them into the physics
   * engine's bodies, and add or drop bodies. Called for each snapshot, and on a client before each replay.
   */
  loadPhysics?(): void;
  /** On a client: returns what the engine knows and the entities do not, such as its contacts. */
  savePhysics?(): unknown;
  /** On a client, before the `loadPhysics` of a replay: is given what `savePhysics` returned in that frame. */
  restorePhysics?(saved: unknown): void;
  /**
   * Lets the room outlive its host. The server keeps the entities, the room's properties, the frame, the timers and
   * the players. Return whatever else the rules must remember, or nothing: primitives, plain objects, arrays, Maps,
   * Sets, Dates and typed arrays, in up to 8 MiB. Name entities and players by their ids. Called about once a second,
   * and before the room moves.
   */
  save?(): unknown;
  /**
   * Called after `create` when a room goes on from a save, perhaps of an older build. The saved entities and timers
   * have replaced those that `create` made, so look up again any entity that the rules refer to. The players have
   * their seats and avatars, and `join` is not called for them. If this throws, the save is kept.
   */
  restore?(saved: unknown, players: readonly Player[]): void;
  /** The last call, however the room has ended or moved. Clear timers here. */
  dispose?(): void;
}

/** One room, as its game sees it. Whatever the game leaves in the entities reaches the clients. */
export interface World<G extends Game = AnyGame> {
  /** The name by which clients join the room. */
  readonly roomName: string;
  /** What the room was created with. In a game with predicted entities, its members' clients get them too. */
  readonly options: Readonly<Record<string, string>>;
  /** What lists show of the room, and filters select it by. */
  readonly metadata: Readonly<Record<string, string>>;
  /** The room's properties, to be changed in place. */
  readonly room: NonNullable<G["room"]>;
  /** In ascending order of id. Spawning and despawning do not disturb a loop over it. */
  readonly entities: readonly Avatar<G>[];
  /** The frame being simulated. It keeps pace with real time, so it jumps after a stall: compare it with `>=`. */
  readonly frame: number;
  readonly rates: Rates;
  /** True on a client that predicts with these rules, and false on the server. */
  readonly isPredicting: boolean;
  /** True while a client steps a frame that it has stepped before. */
  readonly isReplay: boolean;

  /**
   * A number from 0 up to 1. In `create`, `applyInput` and `tick`, a client that predicts draws the same numbers
   * as the server. So players can foresee them: draw secrets from another source.
   */
  random(): number;

  /**
   * Spawns an entity with a copy of `values`. Properties that are left out are zero or empty. The player
   * `owner` also sees the entity's owner-only properties. Throws a TypeError for an unfit value, and a
   * RangeError at a limit. So do the calls that send.
   */
  spawn<Name extends keyof G["entities"]>(
    kind: Name,
    values?: Partial<G["entities"][Name]>,
    owner?: number,
  ): Avatar<G, Name>;
  /** Does nothing if the entity is gone. */
  despawn(id: number): void;
  find(id: number): Avatar<G> | undefined;
  /** Throws if the entity is gone, or is not of the `kind` that is given. */
  at<Name extends keyof G["entities"]>(id: number, kind: Name): Avatar<G, Name>;
  at(id: number): Avatar<G>;
  /** Shows an entity to everyone, however far beyond the schema's view it is. */
  setAlwaysVisible(id: number, isAlwaysVisible: boolean): void;
  /** Names the group that sees whatever of the entity is visible to "group". The empty string names none. */
  setGroup(id: number, group: string): void;

  /**
   * Copies of the entities as a player saw them, if `moment` is that `Player.seen`. At any other moment they
   * are on the line between two snapshots. Goes back no further than `maxRewindMs`.
   */
  rewind(moment: number): Entity<G>[];
  /** The same for one entity, without copying the others. Undefined if the entity did not exist then. */
  rewind(moment: number, id: number): Entity<G> | undefined;

  /** Sends an event to every player and spectator. Properties that are left out are zero or empty. */
  broadcast<Name extends keyof G["events"]>(kind: Name, values?: Partial<G["events"][Name]>): void;
  /** Sends an event to one player, if that player has a seat. */
  send<Name extends keyof G["events"]>(player: number, kind: Name, values?: Partial<G["events"][Name]>): void;
  /** Sends an event to the players and spectators of a group. */
  sendToGroup<Name extends keyof G["events"]>(
    group: string,
    kind: Name,
    values?: Partial<G["events"][Name]>,
  ): void;

  /**
   * Calls `handleTimer` once, in the first frame that is at least `delayMs` after this one. Replaces any timer
   * of the same name. `data` is copied as by `structuredClone`, and may take up to 4,096 bytes.
   */
  setTimer(name: string, delayMs: number, data?: unknown): void;
  /** Does nothing if there is no such timer. */
  cancelTimer(name: string): void;

  /**
   * Sets these values and keeps the others. An empty value removes its name. Past 16 values, or 1,024 bytes in all
   * with their names, it throws and changes nothing.
   */
  setMetadata(changes: Readonly<Record<string, string>>): void;

  // The next four take effect with the next snapshot. Clients are given the reasons.

  /** The player gets a last snapshot, and is then disconnected. */
  kick(player: number, reason: string): void;
  /** A locked room takes no new players, but players who have seats can resume. */
  setLocked(isLocked: boolean): void;
  /** Every client gets a last snapshot, and is then disconnected. A persistent room is saved. */
  close(reason: string): void;
  /** Closes the room and erases its save, so that the next join starts it afresh. */
  deleteRoom(reason: string): void;
}
