import { CloseCode, type Closure, ConnectionError } from "../connection/closure.js";
import type { Report, Report_Event } from "../generated/tickwire/v1/host_pb.js";
import type { Plan } from "../host/plan.js";
import type { Layout } from "../host/values/layout.js";
import { type Rates, ratesOf } from "../schema/schema.js";
import { type CallBody, HostedRoom } from "./hosted-room.js";
import { type Applicant, Membership, refuse } from "./membership.js";
import { sent } from "./precision.js";
import { Replica } from "./replica.js";
import { replicaOf, restoreCallOf, type Save } from "./saves.js";
import type { Silence } from "./seat.js";
import { Snapshot } from "./viewer.js";

/** The server's values for a hosted game. */
const server = {
  tickRate: 60,
  sendEvery: 3,
  capacity: 64,
  graceMs: 20_000,
  silenceMs: 500,
  eventsPerTick: 2,
};

export interface Opening {
  readonly name: string;
  readonly options: Readonly<Record<string, string>>;
  readonly seed: number;
}

/** The server's side of one hosted room. It has no clock: a frame passes when it is told so. */
export class Simulation {
  readonly rates: Rates;
  readonly membership: Membership;
  hosted: HostedRoom;
  readonly #plan: Plan;
  readonly #silence: Silence;
  #opening: Opening;
  #replica = new Replica();
  #rules: Report["rules"];
  /** The rules have had a call since their last Report. */
  #hasNews = false;
  #closure: Closure | undefined;
  /** What a persistent room left as it closed. */
  #lastSave: Save | undefined;

  /** Throws if the game refuses the options, or fails. */
  constructor(plan: Plan, opening: Opening) {
    const { declaration, definition } = plan;
    this.#plan = plan;
    this.#opening = opening;
    this.rates = ratesOf(declaration.tickRate || server.tickRate, declaration.sendEvery || server.sendEvery);
    this.#silence = {
      frames: this.framesIn(server.silenceMs),
      repeats: definition.layouts.entities.some(({ kind }) => kind.predicted),
      neutral: sent(definition.layouts.input, {}, "the input"),
    };
    const terms = {
      roomName: opening.name,
      capacity: declaration.capacity || server.capacity,
      graceFrames: this.framesIn(declaration.graceMs ?? server.graceMs),
      oneSeatPerSub: declaration.oneSeatPerSub,
    };
    this.membership = new Membership(terms, this);
    this.hosted = new HostedRoom(definition, this.rates, { ...opening, options: { ...opening.options } });
    this.publish(true);
  }

  get frame(): number {
    return this.#replica.frame;
  }

  get isLocked(): boolean {
    return this.#replica.isLocked;
  }

  framesIn(ms: number): number {
    return Math.ceil((ms * this.rates.tickRate) / 1000);
  }

  play(call: CallBody): void {
    this.#hasNews = true;
    this.hosted.play([call]);
  }

  enter(applicant: Applicant): void {
    if (this.#closure) refuse(applicant, this.#closure);
    else this.membership.enter(applicant);
  }

  /** Plays one frame, in the server's order. */
  step(): void {
    const frame = ++this.#replica.frame;
    if (this.#closure) return;
    this.membership.expireSeats();
    const calls = this.#replica
      .takeDueTimers()
      .map(({ name, id, data }): CallBody => ({ case: "handleTimer", value: { name, id, data } }));
    for (const seat of this.membership.seats.values()) {
      calls.push(...seat.takeMessages(server.eventsPerTick, frame));
      const input = seat.takeInput(frame, this.#silence);
      if (input && this.#rules?.applyInput) calls.push(input);
    }
    this.hosted.play([...calls, { case: "tick", value: { frame: BigInt(frame) } }]);
  }

  /**
   * Takes a snapshot, and more for as long as one leads to further calls, as a kick does to a `leave`. Returns the
   * last one's save, if it is asked for and the rules make one. Throws what has gone wrong since the last time.
   */
  publish(asksForSave = false): Uint8Array | undefined {
    let saved: Uint8Array | undefined;
    this.#hasNews = true;
    while (this.#hasNews && !this.#closure) {
      this.#hasNews = false;
      const report = this.hosted.report(asksForSave);
      this.#handleReport(report);
      saved = report.saved;
    }
    this.hosted.throwErrors();
    return saved;
  }

  save(): Save {
    const bytes = this.publish(true);
    if (this.#lastSave) return this.#lastSave;
    if (this.#closure) throw new Error(`the room has closed, and left no save: ${this.#closure.reason}`);
    if (!bytes)
      throw new TypeError("the room cannot be saved: give its rules a save, or make the game persistent");
    return this.#saveWith(bytes);
  }

  async restore(save: Save): Promise<void> {
    const { definition } = this.#plan;
    const replica = replicaOf(save, definition.layouts);
    replica.nextId = Math.max(replica.nextId, this.#replica.nextId);
    if (!this.#closure) this.hosted.end();
    for (const member of this.membership.members) {
      member.outbox.length = 0;
      member.failRequests("lost", "the room was restored before it answered");
    }
    this.#opening = { ...this.#opening, options: save.options, seed: save.seed };
    this.#replica = replica;
    this.#closure = this.#lastSave = undefined;
    const restore = restoreCallOf(save, replica);
    const open = {
      ...this.#opening,
      options: { ...save.options },
      firstEntity: BigInt(replica.nextId),
      restore,
    };
    this.hosted = new HostedRoom(definition, this.rates, open);
    const report = await this.hosted.restore(restore);
    this.membership.restore(save);
    this.#handleReport(report);
    this.publish();
  }

  /** Closes the room as its rules can. */
  close(reason: string, deletesRoom = false): void {
    if (this.#closure) return;
    this.#closure = { code: CloseCode.roomClosed, reason };
    this.membership.dismissAll(this.#closure);
    if (this.#plan.definition.persistent && !deletesRoom) {
      const report = this.hosted.report(true);
      this.#replica.handleReport(report);
      this.#lastSave = report.saved && this.#saveWith(report.saved);
    }
    this.hosted.end();
  }

  #saveWith(bytes: Uint8Array): Save {
    const { layouts, persistent } = this.#plan.definition;
    const { options, seed } = this.#opening;
    const seats = Array.from(this.membership.seats.values(), (seat) => seat.save());
    // Nobody could ever get in to unlock it.
    const replica = { ...this.#replica, isLocked: this.isLocked && !(persistent && seats.length === 0) };
    const kinds = { entities: layouts.entities.map(({ kind }) => kind), room: layouts.room.kind };
    const { lastPlayer } = this.membership;
    return structuredClone({ frame: this.frame, options, seed, kinds, replica, seats, lastPlayer, bytes });
  }

  #handleReport(report: Report): void {
    const { optionsRefusal: reason, changes, kicks } = report;
    if (reason !== undefined)
      throw new ConnectionError({ code: CloseCode.refused, reason }, "create the room");
    const { membership } = this;
    const { seats } = membership;
    this.#rules = report.rules ?? this.#rules;
    this.#replica.handleReport(report);
    for (const change of changes?.seats ?? []) seats.get(change.player)?.handleChange(change);
    for (const { player } of kicks) seats.get(player)?.handleKick();

    const { definition, schema } = this.#plan;
    const snapshot = new Snapshot(this.#replica, definition.layouts, schema.view, !!this.#rules?.canSee);
    for (const answer of report.answers) membership.handleAnswer(answer);
    for (const member of membership.members) member.handleSnapshot(snapshot);
    for (const event of report.events) this.#deliver(event);
    for (const reply of report.replies) seats.get(reply.player)?.member?.handleReply(reply);
    for (const { player, reason } of kicks) membership.dismiss(player, { code: CloseCode.kicked, reason });
    if (report.close !== undefined) this.close(report.close, report.deletesRoom);
  }

  #deliver({ kind, values, recipient, group }: Report_Event): void {
    const layout = this.#plan.definition.layouts.events[kind] as Layout;
    for (const member of this.membership.members) {
      const isFor = group ? member.rights.groups.includes(group) : recipient === 0 || recipient === member.id;
      if (isFor) member.handleEvent(layout, values);
    }
  }
}
