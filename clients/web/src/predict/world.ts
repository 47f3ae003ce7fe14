import * as check from "../checks.js";
import type { Cause } from "../rules/cause.js";
import { found, ofKind } from "../rules/lookup.js";
import type { World } from "../rules/rules.js";
import type { Members } from "../schema/record.js";
import type { Kind, Rates, RoomInfo } from "../schema/schema.js";
import { checkKeys, copyValues } from "./copies.js";
import { copyOf, type Entities } from "./entities.js";

/** What a `Simulation` shares with its world. */
export interface Parts {
  readonly info: RoomInfo;
  readonly options: World["options"];
  readonly cause: Cause;
  readonly entities: Entities;
  readonly room: Members;
  /** The events of predicted kinds that are for the local player. */
  readonly events: { kind: Kind; values: Members }[];
  frame: number;
  isReplay: boolean;
  /** The next ordinary id, which a client knows only while `create` runs. */
  nextId: number | undefined;
}

/** Implements `World` on a client, for any game. */
export class PredictingWorld implements Record<keyof World, unknown> {
  readonly isPredicting = true;
  readonly roomName: string;
  readonly options: World["options"];
  readonly metadata = {};
  readonly room: Members;
  readonly rates: Rates;
  readonly #parts: Parts;

  constructor(parts: Parts) {
    this.roomName = parts.info.name;
    this.options = parts.options;
    this.room = parts.room;
    this.rates = parts.info.rates;
    this.#parts = parts;
  }

  get frame(): number {
    return this.#parts.frame;
  }

  get isReplay(): boolean {
    return this.#parts.isReplay;
  }

  get entities(): readonly Members[] {
    return this.#parts.entities.objects;
  }

  random(): number {
    return this.#parts.cause.random(this.frame);
  }

  spawn(name: string, values: object = {}): Members {
    const parts = this.#parts;
    const { cause, entities } = parts;
    const kind = entities.kindNamed(name);
    const copy = copyValues(kind, checkKeys(kind, values));
    const spawn = (id = entities.takeUnshownId()) =>
      entities.put({ id, kind: name, teleports: 0, ...copy }).mirror.object;
    if (parts.nextId !== undefined) return spawn(parts.nextId++);
    return kind.predicted ? cause.withStepId(entities, spawn) : spawn();
  }

  despawn(id: number): void {
    this.#parts.entities.despawn(check.whole(id, "the entity's id"), this.frame);
  }

  find(id: number): Members | undefined {
    return this.#parts.entities.find(id)?.mirror.object;
  }

  at(id: number, kind?: string): Members {
    return ofKind(found(this.find(id), id), kind);
  }

  rewind(_moment: number, id?: number): Members[] | Members | undefined {
    const { entities } = this.#parts;
    if (id === undefined) return entities.all.map(copyOf);
    const entity = entities.find(id);
    return entity && copyOf(entity);
  }

  broadcast(name: string, values: object = {}): void {
    const { info, events } = this.#parts;
    const names = info.schema.events.map((kind) => kind.name);
    const kind = info.schema.events[names.indexOf(check.oneOf(name, names, "the event's kind"))] as Kind;
    if (kind.predicted) events.push({ kind, values: copyValues(kind, checkKeys(kind, values)) });
  }

  send(player: number, name: string, values?: object): void {
    if (player !== 0 && player === this.#parts.info.player) this.broadcast(name, values);
  }

  // Only the server does these.

  setAlwaysVisible(): void {}
  setGroup(): void {}
  sendToGroup(): void {}
  setTimer(): void {}
  cancelTimer(): void {}
  setMetadata(): void {}
  kick(): void {}
  setLocked(): void {}
  close(): void {}
  deleteRoom(): void {}
}
