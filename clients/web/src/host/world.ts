import * as check from "../checks.js";
import type { Cause } from "../rules/cause.js";
import { found, ofKind } from "../rules/lookup.js";
import type { Members } from "../schema/record.js";
import type { Rates } from "../schema/schema.js";
import type { Clock } from "./clock.js";
import { needsNewerServer } from "./first-revision.js";
import { checkName, checkPlayer, checkReason } from "./limits.js";
import type { Metadata } from "./metadata.js";
import type { Outbox } from "./outbox.js";
import { draw } from "./state/picture.js";
import type { Seats } from "./state/seats.js";
import type { State } from "./state/state.js";
import type { AnyEntity, Resident } from "./state/table.js";
import type { Timers } from "./timers.js";
import { type Layouts, layoutNamed } from "./values/layout.js";

/** What a `Room` shares with its world. */
export interface Parts {
  readonly layouts: Layouts;
  readonly rates: Rates;
  /** Of host.proto, as agreed with the server. */
  readonly revision: number;
  readonly clock: Clock;
  readonly cause: Cause;
  readonly state: State;
  readonly seats: Seats;
  readonly outbox: Outbox;
  readonly timers: Timers;
  readonly metadata: Metadata;
}

/** Implements `World` for any game. */
export class RoomWorld {
  readonly room: Members;
  readonly rates: Rates;
  readonly isPredicting = false;
  readonly isReplay = false;

  readonly #parts: Parts;
  #isClosing = false;

  constructor(
    readonly roomName: string,
    readonly options: Readonly<Record<string, string>>,
    parts: Parts,
  ) {
    this.room = parts.state.room.entity;
    this.rates = parts.rates;
    this.#parts = parts;
  }

  get frame(): number {
    return this.#parts.clock.frame;
  }

  get entities(): readonly AnyEntity[] {
    return this.#parts.state.entities;
  }

  get metadata(): Readonly<Record<string, string>> {
    return this.#parts.metadata.values;
  }

  random(): number {
    return this.#parts.cause.random(this.frame);
  }

  spawn(kind: string, values: object = {}, owner = 0): AnyEntity {
    const { layouts, cause, state, seats } = this.#parts;
    if (seats.isAsking) throw new TypeError("canSee must not spawn");
    const layout = layoutNamed(kind, layouts.entities, "entity");
    const spawn = (stepId?: number) => state.spawn(layout, values, checkPlayer(owner, "owner"), stepId);
    const resident = layout.kind.predicted ? cause.withStepId(state.residents, spawn) : spawn();
    seats.handleSpawn(resident);
    return resident.entity as AnyEntity;
  }

  despawn(id: number): void {
    const { state, seats } = this.#parts;
    if (seats.isAsking) throw new TypeError("canSee must not despawn");
    const resident = state.residents.get(check.whole(id, "the entity's id"));
    if (!resident) return;
    state.despawn(resident, this.frame);
    seats.handleDespawn(resident);
  }

  find(id: number): AnyEntity | undefined {
    return this.#parts.state.residents.get(id)?.entity as AnyEntity | undefined;
  }

  at(id: number, kind?: string): AnyEntity {
    return ofKind(this.#resident(id).entity, kind) as AnyEntity;
  }

  setAlwaysVisible(id: number, isAlwaysVisible: boolean): void {
    const resident = this.#resident(id);
    if (resident.isAlwaysVisible === check.boolean(isAlwaysVisible, "isAlwaysVisible")) return;
    resident.isAlwaysVisible = isAlwaysVisible;
    this.#parts.state.restate(resident);
  }

  setGroup(id: number, group: string): void {
    this.#requireRevision("setGroup");
    const resident = this.#resident(id);
    if (resident.group === group) return;
    resident.group = group === "" ? group : checkName(group, "the group");
    this.#parts.state.restate(resident);
  }

  rewind(moment: number, ...wanted: [id?: number]): AnyEntity[] | AnyEntity | undefined {
    const { layouts, state, seats, clock } = this.#parts;
    const id = wanted.length > 0 ? check.whole(wanted[0], "the entity's id") : undefined;
    const rewind = (each: number) => state.history.at(each, clock.completedFrame, id);
    const picture = seats.pictureAt(check.finite(moment, "the moment"), clock.frame);
    const entities = picture ? draw(picture, moment, layouts.entities, rewind) : rewind(moment);
    return id === undefined ? entities : entities[0];
  }

  broadcast(kind: string, values: object = {}): void {
    this.#post(kind, values, {});
  }

  send(player: number, kind: string, values: object = {}): void {
    if (checkPlayer(player, "the recipient") !== 0) this.#post(kind, values, { player });
  }

  sendToGroup(group: string, kind: string, values: object = {}): void {
    this.#requireRevision("sendToGroup");
    this.#post(kind, values, { group: checkName(group, "the group") });
  }

  setTimer(name: string, delayMs: number, data?: unknown): void {
    this.#requireRevision("setTimer");
    this.#parts.timers.set(name, this.frame, delayMs, data);
  }

  cancelTimer(name: string): void {
    this.#parts.timers.cancel(name);
  }

  setMetadata(changes: object): void {
    this.#requireRevision("setMetadata");
    this.#parts.metadata.set(changes);
  }

  kick(player: number, reason: string): void {
    this.#parts.outbox.add({
      kicks: [{ player: checkPlayer(player, "the one to kick"), reason: checkReason(reason) }],
    });
  }

  setLocked(isLocked: boolean): void {
    this.#parts.outbox.add({ locked: check.boolean(isLocked, "isLocked") });
  }

  close(reason: string): void {
    if (!this.#isClosing) this.#parts.outbox.add({ close: checkReason(reason) });
    this.#isClosing = true;
  }

  deleteRoom(reason: string): void {
    this.#parts.outbox.add({ close: checkReason(reason), deletesRoom: true });
    this.#isClosing = true;
  }

  #resident(id: number): Resident {
    return found(this.#parts.state.residents.get(id), id);
  }

  #post(kind: string, values: object, recipient: { player?: number; group?: string }): void {
    const { layouts, outbox } = this.#parts;
    outbox.addEvent(layoutNamed(kind, layouts.events, "event"), values, recipient);
  }

  #requireRevision(feature: string): void {
    if (this.#parts.revision === 0) throw new Error(needsNewerServer(feature));
  }
}
