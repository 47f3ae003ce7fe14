import type { Acceptance, RoomClosed, Turn } from "../generated/tickwire/v1/host_pb.js";
import { ratesOf } from "../schema/schema.js";
import { type Definition, type Line, Room } from "./room.js";

const watchEveryMs = 50;
/** Past this, a round of watching stops, unless a room would then go unwatched for over a second. */
const watchBudgetMs = 0.1;
const roundsPerSecond = 1000 / watchEveryMs;

/** The rooms of one connection. */
export class Rooms {
  readonly #definition: Definition;
  readonly #line: Line;
  readonly #rooms = new Map<bigint, Room>();
  /** The sleeping rooms, with the one that was watched longest ago first. */
  readonly #watched = new Set<Room>();
  #watcher: ReturnType<typeof setInterval> | undefined;

  constructor(definition: Definition, { tickRate, sendEvery, revision }: Acceptance, send: Line["send"]) {
    this.#definition = definition;
    this.#line = { rates: ratesOf(tickRate, sendEvery), revision, send };
  }

  /** Does nothing if the room is unknown. */
  takeTurn({ room: number, calls }: Turn): void {
    const first = calls[0]?.body;
    if (first?.case === "open")
      this.#rooms.set(number, new Room(this.#definition, this.#line, number, first.value));
    const room = this.#rooms.get(number);
    room?.takeTurn(calls);
    if (!room?.needsWatching) return;
    this.#watched.add(room);
    this.#watcher ??= setInterval(() => this.#watch(), watchEveryMs);
  }

  end({ room: number, error }: RoomClosed): void {
    this.#rooms.get(number)?.end(error);
    this.#rooms.delete(number);
  }

  endAll(): void {
    for (const room of this.#rooms.values()) room.end();
    this.#rooms.clear();
    this.#stopWatching();
  }

  /** Entities are plain objects, so only looking tells whether the rules have changed one between Turns. */
  #watch(): void {
    const deadline = performance.now() + watchBudgetMs;
    const { size } = this.#watched;
    let count = 0;
    for (const room of this.#watched) {
      if (count === size || (count >= size / roundsPerSecond && performance.now() > deadline)) break;
      count++;
      this.#watched.delete(room);
      if (room.needsWatching) room.watch();
      if (room.needsWatching) this.#watched.add(room);
    }
    if (this.#watched.size === 0) this.#stopWatching();
  }

  #stopWatching(): void {
    clearInterval(this.#watcher);
    this.#watcher = undefined;
  }
}
