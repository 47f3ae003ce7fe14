import type { Acceptance, RoomClosed, Turn } from "../generated/tickwire/v1/host_pb.js";
import { ratesOf } from "../schema/schema.js";
import { type Definition, type Line, Room } from "./room.js";

/** Waking costs more than a look at a small room. So the pause between rounds is 1 ms a room, within these. */
const [shortestPauseMs, longestPauseMs] = [50, 500];
/** Past this share of the time, a round stops, unless a room would then go unwatched for over a second. */
const watchShare = 0.002;

/** The rooms of one connection. */
export class Rooms {
  readonly #definition: Definition;
  readonly #line: Line;
  readonly #rooms = new Map<bigint, Room>();
  /** The sleeping rooms, with the one that was watched longest ago first. */
  readonly #watched = new Set<Room>();
  #watcher: ReturnType<typeof setTimeout> | undefined;

  constructor(definition: Definition, { tickRate, sendEvery, revision }: Acceptance, send: Line["send"]) {
    this.#definition = definition;
    this.#line = { rates: ratesOf(tickRate, sendEvery), revision, unfinished: new Set(), send };
  }

  get revision(): number {
    return this.#line.revision;
  }

  get isEmpty(): boolean {
    return this.#rooms.size === 0;
  }

  /** Whether any room would go on elsewhere if this host went. */
  get hasSaved(): boolean {
    for (const room of this.#rooms.values()) if (room.hasSaved) return true;
    return false;
  }

  /** Resolves once the promises that the rules have returned so far have settled. */
  finished(): Promise<unknown> {
    return Promise.all(this.#line.unfinished);
  }

  /** Does nothing if the room is unknown. */
  takeTurn(turn: Turn): void {
    const { room: number, calls } = turn;
    const first = calls[0]?.body;
    if (first?.case === "open")
      this.#rooms.set(number, new Room(this.#definition, this.#line, number, first.value));
    const room = this.#rooms.get(number);
    if (!room) return;
    if (first?.case === "open" && first.value.restore) {
      void room.restore(first.value.restore).then(() => this.#watchIfAsleep(room));
    } else {
      room.play(calls);
      room.answer(turn.save);
      this.#watchIfAsleep(room);
    }
  }

  end({ room: number, error }: RoomClosed): void {
    this.#rooms.get(number)?.end(error);
    this.#rooms.delete(number);
  }

  endAll(): void {
    for (const room of this.#rooms.values()) room.end();
    this.#rooms.clear();
    clearTimeout(this.#watcher);
  }

  #watchIfAsleep(room: Room): void {
    if (!room.needsWatching) return;
    this.#watched.add(room);
    this.#scheduleWatch();
  }

  #scheduleWatch(): void {
    const pauseMs = Math.min(Math.max(this.#watched.size, shortestPauseMs), longestPauseMs);
    this.#watcher ??= setTimeout(() => this.#watch(pauseMs), pauseMs);
  }

  /** Entities are plain objects, so only looking tells whether the rules have changed one between Turns. */
  #watch(pauseMs: number): void {
    const deadline = performance.now() + watchShare * pauseMs;
    const { size } = this.#watched;
    let count = 0;
    for (const room of this.#watched) {
      if (count === size || (count >= (size * pauseMs) / 1000 && performance.now() > deadline)) break;
      count++;
      this.#watched.delete(room);
      if (room.needsWatching) room.watch();
      if (room.needsWatching) this.#watched.add(room);
    }
    this.#watcher = undefined;
    if (this.#watched.size > 0) this.#scheduleWatch();
  }
}
