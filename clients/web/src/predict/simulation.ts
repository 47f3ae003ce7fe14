import * as check from "../checks.js";
import { Cause } from "../rules/cause.js";
import type { Player, Rules, World } from "../rules/rules.js";
import type { AnyGame } from "../schema/game.js";
import type { Members } from "../schema/record.js";
import type { RoomInfo } from "../schema/schema.js";
import { copyValues } from "./copies.js";
import { Entities, type EntityValues } from "./entities.js";
import { type Mirror, plainMirror } from "./mirror.js";
import { type Parts, PredictingWorld } from "./world.js";

/** Further back than any replay begins. What belongs to earlier frames is dropped. */
const memorySeconds = 4;

/** As C++'s `RoomOrigin`. */
export interface RoomOrigin {
  readonly firstEntity: number;
  readonly seed: number;
  readonly options: World["options"];
}

/** As C++'s `PredictedPlayer`. */
export interface PredictedPlayer {
  readonly id: number;
  readonly avatar: number;
  readonly input: Members;
  readonly stamp: number;
}

/** As C++'s `PredictedWorld`. */
export interface PredictedWorld {
  readonly frame: number;
  readonly room: Members;
  readonly entities: readonly EntityValues[];
  readonly players: readonly PredictedPlayer[];
}

type Seat = { -readonly [Name in keyof Player]: Player[Name] };

/** A game's rules on a client, for one epoch of a room. Each method throws whatever the rules throw. */
export class Simulation {
  readonly parts: Parts;
  readonly #room: Mirror;
  readonly #rules: Rules;
  #seats = new Map<number, Seat>();
  /** What `savePhysics` returned, by frame. */
  readonly #saves = new Map<number, unknown>();

  constructor(create: (world: World) => Rules, info: RoomInfo, { firstEntity, seed, options }: RoomOrigin) {
    if (!info.schema.entities.some(({ predicted }) => predicted))
      throw new TypeError("the game's schema marks no kind of entity as predicted");
    const [cause, entities] = [new Cause(seed), new Entities(info.schema.entities)];
    this.#room = plainMirror(copyValues(info.schema.room, {}));
    const room = this.#room.object;
    this.parts = {
      info,
      options,
      cause,
      entities,
      room,
      events: [],
      frame: 0,
      isReplay: false,
      nextId: firstEntity,
    };
    const world = new PredictingWorld(this.parts) as unknown as World;
    const created = cause.inCreate(() => create(world));
    if (created instanceof Promise) throw new TypeError("create must not be async");
    this.#rules = check.object(created, "what create returns");
    this.parts.nextId = undefined;
    entities.awaitServer();
  }

  /** The world has gone back to an earlier frame. */
  rollBack(world: PredictedWorld): void {
    const { frame } = world;
    for (const each of this.#saves.keys()) if (each !== frame) this.#saves.delete(each);
    this.#load(world, () => {
      if (this.#saves.has(frame)) this.#rules.restorePhysics?.(this.#saves.get(frame));
    });
  }

  /** The last step's numbers have been rounded. */
  loadRounded(world: PredictedWorld): void {
    const rules = this.#rules;
    if (rules.savePhysics) this.#saves.set(world.frame, rules.savePhysics());
    this.#load(world);
  }

  /** Returns each player's avatar. The effects are in `parts` until the next step. */
  step(frame: number, isReplay: boolean, players: readonly PredictedPlayer[]): number[] {
    const { parts } = this;
    const { cause, entities, events } = parts;
    const rules = this.#rules;
    const info = { seconds: parts.info.rates.tickSeconds, isReplay, frame };
    parts.frame = frame;
    parts.isReplay = isReplay;
    events.length = entities.despawned.length = 0;
    const seats = this.#seat(players);
    try {
      for (const [index, { id, input, stamp }] of players.entries())
        cause.inInput(id, stamp, () =>
          rules.applyInput?.(seats[index] as Seat, input as AnyGame["input"], info),
        );
      cause.inTick(frame, () => rules.tick?.());
    } finally {
      parts.isReplay = false;
      entities.undoWrites();
    }
    return seats.map(({ avatar }) => check.whole(avatar, "player.avatar, an id,"));
  }

  dispose(): void {
    this.#rules.dispose?.();
  }

  #load({ frame, room, entities: values, players }: PredictedWorld, restore?: () => void): void {
    const { info, cause, entities } = this.parts;
    const earliest = frame - memorySeconds * info.rates.tickRate;
    for (const each of this.#saves.keys()) if (each < earliest) this.#saves.delete(each);
    entities.forgetDeparturesBefore(earliest);

    this.parts.frame = frame;
    cause.forgetIds();
    this.#room.load(room);
    entities.replacePredicted(values, frame);
    this.#seat(players);
    try {
      restore?.();
      this.#rules.loadPhysics?.();
    } finally {
      entities.undoWrites();
    }
  }

  /** A player keeps the same object for as long as the player is listed. */
  #seat(players: readonly PredictedPlayer[]): Seat[] {
    const seats = players.map(({ id, avatar }) => {
      const seat = this.#seats.get(id) ?? { id, options: {}, claims: {}, groups: [], isConnected: true };
      return Object.assign(seat, { avatar, seen: this.parts.frame });
    });
    this.#seats = new Map(seats.map((seat) => [seat.id, seat]));
    return seats;
  }
}
