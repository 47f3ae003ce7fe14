import { create, fromBinary, type MessageInitShape } from "@bufbuild/protobuf";
import {
  Call_OpenSchema,
  CallSchema,
  HostMessageSchema,
  type Report,
  type Restore,
} from "../generated/tickwire/v1/host_pb.js";
import { revision } from "../host/messages.js";
import { type Definition, Room } from "../host/room.js";
import type { World } from "../rules/rules.js";
import type { Rates } from "../schema/schema.js";

export type CallBody = NonNullable<MessageInitShape<typeof CallSchema>["body"]>;

/** The host library's Room with no connection: calls go in, and Reports come out. What goes wrong is thrown. */
export class HostedRoom {
  /** The promises that the rules have returned, until each has settled. */
  readonly unfinished = new Set<Promise<void>>();
  /** Undefined if the game has refused the room's options. */
  world: World | undefined;
  readonly #room: Room;
  /** What a host would tell its `onError` of, and has not been thrown yet. */
  readonly #errors: unknown[] = [];
  /** The first error that the rules have thrown. */
  #failure: { readonly cause: unknown } | undefined;
  #message: Uint8Array = new Uint8Array();

  constructor(definition: Definition, rates: Rates, open: MessageInitShape<typeof Call_OpenSchema>) {
    const send = (message: Uint8Array) => {
      this.#message = message;
    };
    const overrides: Partial<Definition> = {
      create: (world) => {
        this.world = world;
        return definition.create(world);
      },
      onError: ({ cause }, isFailure) => {
        if (isFailure) this.#failure ??= { cause };
        else this.#errors.push(cause);
      },
    };
    this.#room = new Room(
      { ...definition, ...overrides },
      { rates, revision, unfinished: this.unfinished, playsEveryFrame: true, send },
      1n,
      create(Call_OpenSchema, open),
    );
  }

  /** A frame's calls must come with its tick, from which they learn the frame's number. */
  play(calls: readonly CallBody[]): void {
    this.#room.play(calls.map((body) => create(CallSchema, { body })));
  }

  /** Throws only if the game has failed, so that a Report with a lesser error still counts. */
  report(asksForSave: boolean): Report {
    this.#room.answer(asksForSave);
    return this.#lastReport();
  }

  async restore(saved: Restore): Promise<Report> {
    await this.#room.restore(saved);
    return this.#lastReport();
  }

  end(): void {
    this.#room.end();
  }

  /** Throws the original error. A game that has failed throws it every time. */
  throwErrors(): void {
    if (this.#failure) throw this.#failure.cause;
    if (this.#errors.length > 0) throw this.#errors.splice(0)[0];
  }

  #lastReport(): Report {
    if (this.#failure) throw this.#failure.cause;
    return fromBinary(HostMessageSchema, this.#message).body.value as Report;
  }
}
