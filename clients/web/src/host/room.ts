import { create } from "@bufbuild/protobuf";
import * as check from "../checks.js";
import type { AnyGame, GameEvent } from "../game.js";
import {
  type Call,
  type Call_Admit,
  type Call_Open,
  type Report,
  Report_AnswerSchema,
  ReportSchema,
} from "../generated/tickwire/v1/host_pb.js";
import type { Layout } from "./layout.js";
import { encode } from "./messages.js";
import type { JoinRequest, Player, Rules, World } from "./rules.js";
import { RoomWorld, type Setting } from "./world.js";

/** The only thing that players are told about an exception. */
const failureReason = "the game failed";

type Seat = { -readonly [Name in keyof Player]: Player[Name] };

export interface Definition extends Setting {
  readonly game: string;
  create(world: World): Rules;
  onError(error: Error): void;
}

/** Runs one room's game: carries out each Turn's calls, and makes its Report. It does no I/O. */
export class Room {
  readonly #definition: Definition;
  readonly #number: bigint;
  readonly #world: RoomWorld;
  readonly #seats = new Map<number, Seat>();
  #rules: Rules = {};
  #hasFailed = false;
  /** What a failed room leaves on its players' screens. */
  #lastState: Pick<Report, "properties" | "entities"> = { entities: [] };

  constructor(definition: Definition, number: bigint, { name, firstEntity }: Call_Open) {
    this.#definition = definition;
    this.#number = number;
    this.#world = new RoomWorld(name, Math.max(1, Number(firstEntity)), definition);
    this.#guard(() => {
      const rules = check.object(definition.create(this.#world as unknown as World), "what create returns");
      if (rules instanceof Promise) throw new TypeError("create must not be async");
      this.#rules = rules;
    });
  }

  /** Returns the message that holds the Report. */
  takeTurn(calls: readonly Call[]): Uint8Array {
    const framesToCome = calls.flatMap(({ body }) =>
      body.case === "tick" ? [Number(body.value.frame)] : [],
    );
    for (const { body } of calls) {
      // A frame's Tick follows its events and inputs, which must already see its number.
      if (body.case === "handleEvent" || body.case === "applyInput" || body.case === "tick")
        this.#world.frame = framesToCome[0] ?? this.#world.frame;
      this.#play(() => this.#carryOut(body));
      if (body.case === "tick") this.#world.completedFrame = framesToCome.shift() as number;
    }
    return this.#play(() => this.#makeReport()) ?? this.#makeFarewell();
  }

  /** `error` is the server's reason, if the server closed the room for a fault. */
  end(error = ""): void {
    if (error && !this.#hasFailed) this.#tellOfFailure(error);
    for (const seat of this.#seats.values()) this.#play(() => this.#rules.leave?.(seat));
    this.#guard(() => this.#rules.dispose?.());
  }

  #makeReport(): Uint8Array {
    const report = { ...this.#world.takeReport(this.#seats.values()), room: this.#number };
    const message = encode({ case: "report", value: report });
    this.#lastState = { properties: report.properties, entities: report.entities };
    return message;
  }

  #makeFarewell(): Uint8Array {
    const report = create(ReportSchema, { ...this.#lastState, room: this.#number, close: failureReason });
    return encode({ case: "report", value: report });
  }

  /** Returns the result of the game's callback, which may be a promise. */
  #carryOut(body: Call["body"]): unknown {
    const { layouts, rates } = this.#definition;
    switch (body.case) {
      case "admit": {
        const request = this.#requestOf(body.value);
        return this.#rules.admit ? this.#rules.admit(request) : request.accept();
      }
      case "join": {
        const { player: id, options, claims } = body.value;
        const seat = { id, options, claims, avatar: 0, isConnected: true, seen: this.#world.frame };
        this.#seats.set(id, seat);
        return this.#rules.join?.(seat);
      }
      case "leave": {
        const seat = this.#seatOf(body.value);
        this.#seats.delete(seat.id);
        return this.#rules.leave?.(seat);
      }
      case "setConnected":
        this.#seatOf(body.value).isConnected = body.value.connected;
        return;
      case "applyInput": {
        const seat = this.#seatOf(body.value);
        seat.seen = body.value.seen;
        const input = layouts.input.read(body.value.input) as AnyGame["input"];
        return this.#rules.applyInput?.(seat, input, { seconds: rates.tickSeconds, isReplay: false });
      }
      case "handleEvent": {
        const layout = layouts.events[body.value.kind] as Layout;
        const event = { kind: layout.name, ...layout.read(body.value.values) } as GameEvent;
        return this.#rules.handleEvent?.(this.#seatOf(body.value), event);
      }
      case "tick":
        return this.#rules.tick?.();
      default:
        return;
    }
  }

  #seatOf({ player }: { player: number }): Seat {
    return this.#seats.get(player) as Seat;
  }

  #requestOf({ request, spectator, options, claims }: Call_Admit): JoinRequest {
    let isAnswered = false;
    const answer = (verdict: { refusal: string } | { options: Record<string, string> }) => {
      if (!isAnswered) this.#world.pending.answers.push(create(Report_AnswerSchema, { request, ...verdict }));
      isAnswered = true;
    };
    return {
      options,
      claims,
      isSpectator: spectator,
      accept() {
        for (const [name, value] of Object.entries(options)) check.text(value, `request.options.${name}`);
        answer({ options: { ...options } });
      },
      refuse: (reason) => answer({ refusal: check.text(reason, "the reason") }),
    };
  }

  /** A game that has failed gets no more calls. */
  #play<Result>(action: () => Result): Result | undefined {
    return this.#hasFailed ? undefined : this.#guard(action);
  }

  #guard<Result>(action: () => Result): Result | undefined {
    try {
      const result = action();
      if (result instanceof Promise) result.catch((cause) => this.#fail(cause));
      return result;
    } catch (cause) {
      this.#fail(cause);
      return undefined;
    }
  }

  #fail(cause: unknown): void {
    this.#hasFailed = true;
    this.#tellOfFailure(cause instanceof Error ? cause.message : check.describe(cause), { cause });
  }

  #tellOfFailure(reason: string, options?: ErrorOptions): void {
    const { game, onError } = this.#definition;
    onError(new Error(`the room ${game}/${this.#world.roomName} failed: ${reason}`, options));
  }
}
