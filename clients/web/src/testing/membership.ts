// Who is in a room. The counterpart of services/simulation/membership.

import { CloseCode, type Closure, ConnectionError } from "../connection/closure.js";
import type { Report_Answer } from "../generated/tickwire/v1/host_pb.js";
import type { CallBody } from "./hosted-room.js";
import type { Member } from "./member.js";
import type { Save } from "./saves.js";
import { Seat } from "./seat.js";

const left = { code: CloseCode.normal, reason: "the client left" };
const expired = { code: CloseCode.seatExpired, reason: "the seat is no longer held" };
const replaced = { code: CloseCode.replaced, reason: "another connection has taken this seat" };
const unanswered = { code: CloseCode.refused, reason: "the game's host gave no answer" };

export interface Terms {
  readonly roomName: string;
  readonly capacity: number;
  readonly graceFrames: number;
  readonly oneSeatPerSub: boolean;
}

/** The room, as far as its membership needs it. */
interface Place {
  readonly frame: number;
  readonly isLocked: boolean;
  play(call: CallBody): void;
}

/** A client that waits to be let in. */
export interface Applicant {
  readonly member: Member;
  resolve(): void;
  reject(error: ConnectionError): void;
}

export class Membership {
  /** In ascending order of id. */
  readonly seats = new Map<number, Seat>();
  /** The highest id that a player has had. */
  lastPlayer = 0;
  readonly #spectators = new Set<Member>();
  readonly #applicants = new Map<bigint, Applicant>();
  /** Clients whose seats were taken over while they were away. */
  readonly #replaced = new WeakSet<Member>();
  readonly #terms: Terms;
  readonly #room: Place;
  #lastRequest = 0n;

  constructor(terms: Terms, room: Place) {
    this.#terms = terms;
    this.#room = room;
  }

  /** The players who have seats, and the spectators. */
  get members(): Member[] {
    return [...[...this.seats.values()].flatMap(({ member }) => member ?? []), ...this.#spectators];
  }

  enter(applicant: Applicant): void {
    const { member } = applicant;
    const { options, claims, spectator } = member.join;
    const { oneSeatPerSub } = this.#terms;
    if (!spectator) {
      const isSame = (other: Record<string, string>) => !!claims.sub && other.sub === claims.sub;
      for (const [request, { member: rival }] of oneSeatPerSub ? this.#applicants : [])
        if (!rival.join.spectator && isSame(rival.join.claims)) this.#turnAway(request, replaced);
      const refusal = this.#refusalOfNewPlayer();
      const own = [...this.seats.values()].find(
        (seat) => isSame(seat.claims) && (oneSeatPerSub || (refusal && !seat.isConnected)),
      );
      if (own) this.#takeOver(own, applicant);
      else if (refusal) refuse(applicant, refusal);
      if (own || refusal) return;
    }
    const request = ++this.#lastRequest;
    this.#applicants.set(request, applicant);
    this.#room.play({
      case: "admit",
      value: { request, spectator, options: { ...options }, claims: { ...claims } },
    });
  }

  handleAnswer({ request, refusal, options, groups, seesAll }: Report_Answer): void {
    if (refusal !== undefined) this.#turnAway(request, { code: CloseCode.refused, reason: refusal });
    const applicant = this.#applicants.get(request);
    if (!applicant) return;
    this.#applicants.delete(request);
    const { member } = applicant;
    if (member.join.spectator) {
      member.rights = { ...member.rights, groups, seesAll };
      this.#spectators.add(member);
    } else {
      const { claims } = member.join;
      const joined = { options: { ...member.join.options, ...options }, claims: { ...claims }, groups };
      const seat = new Seat({ ...joined, id: ++this.lastPlayer, avatar: 0 });
      this.seats.set(seat.id, seat);
      give(seat, member);
      this.#room.play({ case: "join", value: { ...joined, player: seat.id } });
    }
    applicant.resolve();
  }

  disconnect(member: Member): void {
    member.setConnected(false);
    const seat = this.#seatOf(member);
    if (seat) this.#setConnected(seat, false);
  }

  resume(member: Member): void {
    const seat = this.#seatOf(member);
    if (seat) this.#setConnected(seat, true);
    if (seat || this.#spectators.has(member)) member.setConnected(true);
    else member.close(this.#replaced.has(member) ? replaced : expired);
  }

  leave(member: Member): void {
    this.#spectators.delete(member);
    this.dismiss(member.id, left);
    member.close(left);
  }

  /** Frees a seat, if there is one. A client that is away is not told. */
  dismiss(player: number, closure: Closure): void {
    const seat = this.seats.get(player);
    if (!seat) return;
    for (const call of seat.takeMessages(Infinity, this.#room.frame)) this.#room.play(call);
    this.seats.delete(player);
    if (seat.member?.isConnected) seat.member.close(closure);
    this.#room.play({ case: "leave", value: { player } });
  }

  dismissAll(closure: Closure): void {
    for (const request of this.#applicants.keys()) this.#turnAway(request, closure);
    for (const member of this.#spectators) member.close(closure);
    this.#spectators.clear();
    for (const player of this.seats.keys()) this.dismiss(player, closure);
  }

  /** Refuses a client that `admit` has not answered. */
  giveUpOn(member: Member): void {
    for (const [request, applicant] of this.#applicants)
      if (applicant.member === member) this.#turnAway(request, unanswered);
  }

  /** Frees the seats whose grace time is over. */
  expireSeats(): void {
    const { frame } = this.#room;
    for (const { id, lostAt } of this.seats.values())
      if (lostAt !== undefined && frame - lostAt >= this.#terms.graceFrames) this.dismiss(id, expired);
  }

  /** Puts the saved seats in place of the present ones, once the rules have them. Whoever has none asks to join anew. */
  restore({ seats: saved, lastPlayer }: Save): void {
    this.lastPlayer = Math.max(this.lastPlayer, lastPlayer);
    const before = new Map(this.seats);
    this.seats.clear();
    for (const each of saved) {
      const seat = new Seat(each);
      const member = before.get(seat.id)?.member;
      before.delete(seat.id);
      this.seats.set(seat.id, seat);
      if (member) give(seat, member);
      this.#setConnected(seat, !!member?.isConnected);
    }
    const applicants = [...this.#applicants.values()];
    this.#applicants.clear();
    for (const { member } of before.values())
      if (member?.isConnected) this.enter({ member, resolve() {}, reject() {} });
    for (const applicant of applicants) this.enter(applicant);
  }

  #seatOf(member: Member): Seat | undefined {
    const seat = this.seats.get(member.id);
    return seat?.member === member ? seat : undefined;
  }

  #refusalOfNewPlayer(): Closure | undefined {
    const room = `room '${this.#terms.roomName}'`;
    if (this.#room.isLocked) return { code: CloseCode.roomLocked, reason: `${room} is locked` };
    const waiting = [...this.#applicants.values()].filter(({ member }) => !member.join.spectator);
    const isFull = this.seats.size + waiting.length >= this.#terms.capacity;
    return isFull ? { code: CloseCode.roomFull, reason: `${room} is full` } : undefined;
  }

  #takeOver(seat: Seat, { member, resolve }: Applicant): void {
    for (const call of seat.takeMessages(Infinity, this.#room.frame)) this.#room.play(call);
    if (seat.member?.isConnected) seat.member.close(replaced);
    else if (seat.member) this.#replaced.add(seat.member);
    give(seat, member);
    this.#setConnected(seat, true);
    resolve();
  }

  #setConnected(seat: Seat, connected: boolean): void {
    if (connected) seat.lostAt = undefined;
    else seat.hold(this.#room.frame);
    this.#room.play({ case: "setConnected", value: { player: seat.id, connected } });
  }

  #turnAway(request: bigint, closure: Closure): void {
    const applicant = this.#applicants.get(request);
    this.#applicants.delete(request);
    if (applicant) refuse(applicant, closure);
  }
}

function give(seat: Seat, member: Member): void {
  seat.member = member;
  member.rights = seat;
}

export function refuse({ member, reject }: Applicant, closure: Closure): void {
  member.close(closure);
  reject(new ConnectionError(member.closure as Closure));
}
