import type { Acceptance, RoomClosed, Turn } from "../generated/tickwire/v1/host_pb.js";
import { ratesOf } from "../schema.js";
import { type Definition, Room } from "./room.js";

/** The rooms of one connection. */
export class Rooms {
  readonly #definition: Definition;
  readonly #rooms = new Map<bigint, Room>();

  constructor(definition: Omit<Definition, "rates">, { tickRate, sendEvery }: Acceptance) {
    this.#definition = { ...definition, rates: ratesOf(tickRate, sendEvery) };
  }

  /** Returns the encoded Report, or undefined if the room is unknown. */
  takeTurn({ room: number, calls }: Turn): Uint8Array | undefined {
    const first = calls[0]?.body;
    if (first?.case === "open") this.#rooms.set(number, new Room(this.#definition, number, first.value));
    return this.#rooms.get(number)?.takeTurn(calls);
  }

  end({ room: number, error }: RoomClosed): void {
    this.#rooms.get(number)?.end(error);
    this.#rooms.delete(number);
  }

  endAll(): void {
    for (const room of this.#rooms.values()) room.end();
    this.#rooms.clear();
  }
}
