import type { Changes_Seat, Record as WireRecord } from "../generated/tickwire/v1/host_pb.js";
import type { CallBody } from "./hosted-room.js";
import type { Member, Message } from "./member.js";
import type { SavedSeat } from "./saves.js";
import type { Rights } from "./viewer.js";

/** How the server treats the inputs of a player who sends none. */
export interface Silence {
  /** After so many frames, the player gets `neutral` inputs. */
  readonly frames: number;
  /** Until then the held input stands in, as in a game with predicted entities. Otherwise none is applied. */
  readonly repeats: boolean;
  readonly neutral: WireRecord;
}

/** A player's place in the room, which paces what its client sends. */
export class Seat implements Rights {
  readonly id: number;
  readonly options: Record<string, string>;
  readonly claims: Record<string, string>;
  avatar: number;
  groups: readonly string[];
  readonly sight = new Set<number>();
  readonly seesAll = false;
  isKicked = false;
  /** The client that has the seat, connected or not. A restored seat may have none. */
  member: Member | undefined;
  /** The frame at which the connection was lost, while the seat is held. */
  lostAt: number | undefined;
  /** How many of the member's waiting messages had reached the room by then. */
  #arrived = 0;
  #lastHeld: WireRecord | undefined;

  constructor({ id, options, claims, groups, avatar }: Omit<SavedSeat, "isConnected">) {
    this.id = id;
    this.options = { ...options };
    this.claims = { ...claims };
    this.groups = [...groups];
    this.avatar = avatar;
  }

  get isConnected(): boolean {
    return this.lostAt === undefined;
  }

  save(): SavedSeat {
    const { id, options, claims, groups, avatar, isConnected } = this;
    return { id, options, claims, groups: [...groups], avatar, isConnected };
  }

  handleChange({ avatar, groups, shown, hidden }: Changes_Seat): void {
    this.avatar = Number(avatar);
    this.groups = groups;
    for (const id of shown) this.sight.add(Number(id));
    for (const id of hidden) this.sight.delete(Number(id));
  }

  handleKick(): void {
    this.isKicked = true;
    // `canSee` cannot be asked about a player who has left, so it grants nothing.
    this.sight.clear();
  }

  hold(frame: number): void {
    this.lostAt = frame;
    this.#arrived = this.member?.outbox.length ?? 0;
    this.#lastHeld = this.member?.held;
  }

  /** The calls for up to `count` of the events and requests that have reached the room. */
  takeMessages(count: number, frame: number): CallBody[] {
    const messages = this.member?.outbox.splice(0, this.isConnected ? count : Math.min(count, this.#arrived));
    this.#arrived -= messages?.length ?? 0;
    return messages?.map((message) => this.#callOf(message, frame)) ?? [];
  }

  /** The call for this frame's input, if there is one. */
  takeInput(frame: number, { frames, repeats, neutral }: Silence): CallBody | undefined {
    let input = repeats ? (this.#lastHeld ?? neutral) : undefined;
    if (this.lostAt === undefined) input = this.member?.takeInput();
    else if (frame - this.lostAt > frames) input = neutral;
    return input && { case: "applyInput", value: { player: this.id, input, seen: this.#seen(frame) } };
  }

  #seen(frame: number): number {
    // In a call, 0 says nothing.
    return Math.max(Number.MIN_VALUE, frame - (this.isConnected ? (this.member?.join.lagFrames ?? 0) : 0));
  }

  #callOf({ kind, values, request }: Message, frame: number): CallBody {
    const call = { player: this.id, kind, seen: this.#seen(frame) };
    return request === undefined
      ? { case: "handleEvent", value: { ...call, values } }
      : { case: "handleRequest", value: { ...call, request, args: values } };
  }
}
