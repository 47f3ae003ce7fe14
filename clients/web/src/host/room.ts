import { randomInt } from "node:crypto";
import * as check from "../checks.js";
import type {
  Call,
  Call_Admit,
  Call_ApplyInput,
  Call_Open,
  Restore,
} from "../generated/tickwire/v1/host_pb.js";
import { Cause } from "../rules/cause.js";
import type { Player, Rules, World } from "../rules/rules.js";
import type { AnyGame, GameEvent } from "../schema/game.js";
import type { Rates } from "../schema/schema.js";
import { joinRequestOf, requestOf } from "./asks.js";
import { Clock } from "./clock.js";
import { Guard } from "./guard.js";
import { checkReason, cut, limits } from "./limits.js";
import { encode } from "./messages.js";
import { Metadata } from "./metadata.js";
import { misnamedRules } from "./mistakes.js";
import type { RoomObserver } from "./observer.js";
import { Outbox } from "./outbox.js";
import { settlesWithin } from "./patience.js";
import { Reporter } from "./reporter.js";
import { Saver } from "./saving/saver.js";
import { type CanSee, Seats } from "./state/seats.js";
import { State } from "./state/state.js";
import { Timers } from "./timers.js";
import type { Layout, Layouts } from "./values/layout.js";
import { type Parts, RoomWorld } from "./world.js";

/** What all the rooms of a game have in common. */
export interface Definition {
  readonly game: string;
  readonly layouts: Layouts;
  readonly maxRewindMs: number;
  readonly persistent: boolean;
  checkOptions(options: World["options"]): unknown;
  create(world: World): Rules;
  /** `isFailure` says that the room's game has failed, with this error or before it. */
  onError(error: Error, isFailure?: boolean): void;
  /** Logs each message once. */
  warn(message: string): void;
  readonly observer?: RoomObserver;
}

/** What all the rooms of a connection have in common. */
export interface Line {
  readonly rates: Rates;
  readonly revision: number;
  /** The promises that rules have returned, until each has settled. */
  readonly unfinished: Set<Promise<void>>;
  /** Every frame is played, so no room sleeps, and none reads the real clock. */
  readonly playsEveryFrame?: boolean;
  send(message: Uint8Array): void;
}

const callsOfAFrame = ["handleTimer", "handleEvent", "handleRequest", "applyInput", "tick"];
const restoreTimeoutMs = 5000;
const returnedAnswer =
  "admit returned true or false, which answers nothing: call request.accept() or request.refuse(reason)";

/** Runs one room's game: carries out each Turn's calls, and answers with a Report. */
export class Room {
  readonly #definition: Definition;
  readonly #line: Line;
  readonly #number: bigint;
  readonly #name: string;
  readonly #parts: Parts;
  readonly #reporter: Reporter;
  readonly #saver: Saver;
  readonly #guard: Guard;
  #rules: Rules = {};
  /** Set if the game will not have the room's options. The room then has no rules. */
  #refusal: string | undefined;
  #hasEnded = false;
  /** The room is asleep, and has not asked for a Turn. */
  #needsWatching = false;

  constructor(definition: Definition, line: Line, number: bigint, open: Call_Open) {
    this.#definition = definition;
    this.#line = line;
    this.#number = number;
    this.#name = open.name;
    const { layouts, maxRewindMs } = definition;
    const { rates, revision } = line;
    const outbox = new Outbox(() => this.#askForTurn());
    const state = new State(layouts, {
      firstId: Math.max(1, Number(open.firstEntity)),
      maxEntities: open.maxEntities || limits.entities,
      reachFrames: (maxRewindMs * rates.tickRate) / 1000,
      onPutBack: (cause) => this.#tell(`undid a change: ${cause.message}`, { cause }),
    });
    const [clock, seats, timers] = [new Clock(rates), new Seats(), new Timers(outbox, rates)];
    // A server of revision 0 gives no seed.
    const cause = new Cause(revision === 0 ? randomInt(2 ** 32) : open.seed);
    const metadata = new Metadata(outbox);
    this.#parts = { layouts, rates, revision, clock, cause, state, seats, outbox, timers, metadata };
    this.#reporter = new Reporter(Number(number), this.#parts);
    this.#saver = new Saver(this.#parts, definition.persistent, (cause) =>
      this.#tell(`cannot be saved: ${cause.message}`, { cause }),
    );
    this.#guard = new Guard(line.unfinished, (message, error) => {
      definition.observer?.handleFailure(this.#name, error);
      this.#tell(`failed: ${message}`, { cause: error });
      this.#askForTurn();
    });
    this.#guard.run(() => this.#createRules(open));
  }

  /** The room would go on elsewhere if this host went. */
  get hasSaved(): boolean {
    return this.#saver.hasSaved && !this.#guard.hasFailed;
  }

  /** Whether to call `watch` now and then. */
  get needsWatching(): boolean {
    return this.#needsWatching;
  }

  /** Carries out a first Turn that has a Restore. The server sends no other until this one is answered. */
  async restore(saved: Restore): Promise<void> {
    const result = this.#guard.play(() => this.#saver.restore(this.#rules, saved));
    // The guard sees to a rejection.
    const settled = result instanceof Promise && result.catch(() => {});
    if (settled && !(await settlesWithin(restoreTimeoutMs, settled)))
      this.#guard.fail(new Error(`restore has not finished after ${restoreTimeoutMs / 1000} s`));
    if (this.#hasEnded) return;
    const report = this.#report(true);
    if (report) this.#definition.observer?.handleRestore(this.#name);
    const restoreFailure = cut(this.#guard.failure ?? "", limits.stringBytes);
    this.#send(report ?? encode({ case: "report", value: { room: this.#number, restoreFailure } }));
  }

  /** Carries out a Turn's calls, or the next of them. */
  play(calls: readonly Call[]): void {
    if (this.#refusal !== undefined) return;
    const { clock, state, seats, rates } = this.#parts;
    const framesToCome = calls.flatMap(({ body }) =>
      body.case === "tick" ? [Number(body.value.frame)] : [],
    );
    if (clock.isAsleep) {
      state.history.hold((framesToCome.at(-1) ?? 0) - rates.sendEvery);
      clock.wake(framesToCome[0] ?? 0);
    }
    this.#needsWatching = false;

    for (const { body } of calls) {
      // A frame's Tick follows its other calls, which must already see its number.
      if (body.case && callsOfAFrame.includes(body.case)) clock.advanceTo(framesToCome[0] ?? 0);
      this.#guard.play(() => this.#carryOut(body));
      seats.acting = 0;
      if (body.case !== "tick") continue;
      clock.completedFrame = framesToCome.shift() as number;
      seats.endFrame();
    }
  }

  /** Ends a Turn with its Report. */
  answer(asksForSave: boolean): void {
    const optionsRefusal = this.#refusal;
    if (optionsRefusal === undefined) this.#send(this.#report(asksForSave) ?? this.#reporter.farewell());
    else this.#line.send(encode({ case: "report", value: { room: this.#number, optionsRefusal } }));
  }

  /** Asks for a Turn if the rules have changed anything from a timer or a promise of their own. */
  watch(): void {
    const rules = this.#rules;
    if (this.#guard.play(() => this.#reporter.hasNews(rules, this.#isWorking) || this.#saver.hasNews(rules)))
      this.#askForTurn();
  }

  /** `error` is the server's reason, if the server closed the room for a fault. */
  end(error = ""): void {
    this.#needsWatching = false;
    this.#hasEnded = true;
    if (error && !this.#guard.hasFailed) this.#tell(`failed: ${error}`);
    const { seats } = this.#parts;
    const goesOn = this.hasSaved && !error;
    this.#definition.observer?.handleEnd(this.#name, { goesOn, players: seats.size });
    // The players of a room that goes on elsewhere have not left.
    const leavers = goesOn ? [] : seats.all;
    for (const seat of leavers) this.#guard.play(() => this.#rules.leave?.(seat));
    this.#guard.run(() => this.#rules.dispose?.());
  }

  /** Only a room that can move has a reason to tell the server. */
  get #isWorking(): boolean {
    return this.#guard.isWaiting && this.#saver.saves(this.#rules) && this.#parts.revision >= 2;
  }

  /** Undefined if the game has failed. */
  #report(asksForSave: boolean): Uint8Array | undefined {
    const rules = this.#rules;
    this.#guard.play(() => {
      this.#parts.state.round();
      return rules.loadPhysics?.();
    });
    return this.#guard.play(() => {
      const saved = asksForSave ? this.#saver.save(rules) : undefined;
      return this.#reporter.report(rules, this.#isWorking, saved);
    });
  }

  #send(report: Uint8Array): void {
    this.#line.send(report);
    if (this.#line.playsEveryFrame) return;
    const { revision, clock, seats } = this.#parts;
    const { tick, applyInput } = this.#rules;
    if (revision === 0 || this.#guard.hasFailed || tick || (applyInput && seats.size > 0)) return;
    clock.sleep();
    this.#needsWatching = true;
  }

  #createRules(open: Call_Open): void {
    const options = Object.freeze(open.options);
    const refusal = open.restore ? undefined : this.#definition.checkOptions(options);
    if (refusal !== undefined) {
      this.#refusal = checkReason(check.text(refusal, "what checkOptions returns, unless undefined,"));
      return;
    }
    const world = new RoomWorld(this.#name, options, this.#parts) as unknown as World;
    const created = this.#parts.cause.inCreate(() => this.#definition.create(world));
    const rules: Rules = check.object(created, "what create returns");
    if (rules instanceof Promise) throw new TypeError("create must not be async");
    this.#rules = rules;
    if (rules.canSee)
      this.#parts.seats.canSee = ((...args) => rules.canSee?.(...args)) as Rules["canSee"] as CanSee;
    for (const warning of misnamedRules(rules)) this.#definition.warn(warning);
  }

  #askForTurn(): void {
    if (this.#needsWatching) this.#line.send(encode({ case: "wake", value: { room: this.#number } }));
    this.#needsWatching = false;
  }

  /** Returns the result of the game's callback, which may be a promise. */
  #carryOut(body: Call["body"]): unknown {
    const { layouts, rates, clock, cause, seats, outbox, timers } = this.#parts;
    const rules = this.#rules;
    switch (body.case) {
      case "admit":
        return this.#admit(body.value);
      case "join": {
        const { player: id, options, claims, groups } = body.value;
        const seat = seats.add({ id, options, claims, groups, seen: clock.frame });
        return rules.join?.(seat);
      }
      case "leave": {
        const seat = seats.at(body.value.player);
        seats.remove(seat.id);
        return rules.leave?.(seat);
      }
      case "setConnected":
        seats.at(body.value.player).isConnected = body.value.connected;
        return;
      case "applyInput": {
        const seat = this.#senderOf(body.value);
        const input = layouts.input.read(body.value.input) as AnyGame["input"];
        const info = { seconds: rates.tickSeconds, isReplay: false, frame: clock.frame };
        const stamp = Number(body.value.stamp) || clock.frame;
        return cause.inInput(seat.id, stamp, () => rules.applyInput?.(seat, input, info));
      }
      case "handleEvent": {
        const layout = layouts.events[body.value.kind] as Layout;
        const event = { kind: layout.name, ...(layout.read(body.value.values) as object) } as GameEvent;
        return rules.handleEvent?.(this.#senderOf(body.value), event);
      }
      case "handleRequest": {
        const request = requestOf(body.value, layouts, outbox);
        if (!rules.handleRequest) return request.fail("the game's rules have no handleRequest");
        return rules.handleRequest(this.#senderOf(body.value), request);
      }
      case "handleTimer": {
        const timer = timers.take(body.value);
        return timer && rules.handleTimer?.(body.value.name, timer.data);
      }
      case "tick":
        return cause.inTick(clock.frame, () => rules.tick?.());
      default:
        return;
    }
  }

  #senderOf({ player, seen, picture }: Pick<Call_ApplyInput, "player" | "seen" | "picture">): Player {
    const { seats } = this.#parts;
    seats.acting = player;
    if (seen !== 0) seats.setSeen(player, seen, picture);
    return seats.at(player);
  }

  #admit(call: Call_Admit): unknown {
    const { request, isAnswered } = joinRequestOf(call, this.#parts.outbox);
    const rules = this.#rules;
    if (!rules.admit) return request.accept();
    const checkResult = (result: unknown) => {
      if (typeof result !== "boolean" || isAnswered()) return;
      this.#definition.warn(returnedAnswer);
      // A rule that has the request may yet answer it.
      if (rules.admit?.length === 0) request.refuse(returnedAnswer);
    };
    const result: unknown = rules.admit(request);
    return result instanceof Promise ? result.then(checkResult) : checkResult(result);
  }

  #tell(news: string, options?: ErrorOptions): void {
    const { game, onError } = this.#definition;
    onError(new Error(`the room ${game}/${this.#name} ${news}`, options), this.#guard.hasFailed);
  }
}
