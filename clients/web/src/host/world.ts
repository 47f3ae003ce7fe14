import { create } from "@bufbuild/protobuf";
import * as check from "../checks.js";
import {
  type Report,
  Report_EntitySchema,
  Report_EventSchema,
  Report_KickSchema,
  ReportSchema,
} from "../generated/tickwire/v1/host_pb.js";
import type { Members } from "../record.js";
import type { Rates } from "../schema.js";
import { type AnyEntity, History } from "./history.js";
import { type Layout, type Layouts, layoutNamed } from "./layout.js";
import type { Player } from "./rules.js";

const maxEntities = 65_536;

/** What all the rooms of a game have in common. */
export interface Setting {
  readonly layouts: Layouts;
  readonly rates: Rates;
  readonly maxRewindMs: number;
}

interface Resident {
  readonly entity: AnyEntity;
  readonly layout: Layout;
  readonly owner: number;
  isAlwaysVisible: boolean;
}

function checkPlayer(id: number, what: string): number {
  check.expect(Number.isInteger(id) && id >= 0 && id < 2 ** 32, what, "a player's id", id);
  return id;
}

/** Implements `World` for any game, and adds the members that only `Room` uses. */
export class RoomWorld {
  readonly room: Members;
  readonly rates: Rates;
  frame = 0;
  /** The last frame whose tick has ended. */
  completedFrame = 0;
  /** Collects what the game asks for until the next report. */
  pending: Report = create(ReportSchema);

  readonly #layouts: Layouts;
  readonly #history: History;
  readonly #residents = new Map<number, Resident>();
  /** Built on demand. A change replaces the list, so that a loop over the old list is not disturbed. */
  #list: AnyEntity[] | undefined;
  #nextId: number;

  constructor(
    readonly roomName: string,
    firstId: number,
    { layouts, rates, maxRewindMs }: Setting,
  ) {
    this.room = layouts.room.fill({}, {});
    this.rates = rates;
    this.#layouts = layouts;
    this.#history = new History((maxRewindMs * rates.tickRate) / 1000);
    this.#nextId = firstId;
  }

  get entities(): readonly AnyEntity[] {
    this.#list ??= Array.from(this.#residents.values(), ({ entity }) => entity);
    return this.#list;
  }

  spawn(kind: string, values: object = {}, owner = 0): AnyEntity {
    const layout = layoutNamed(kind, this.#layouts.entities, "entity");
    if (this.#residents.size >= maxEntities)
      throw new RangeError(`a room holds at most ${maxEntities} entities`);
    const entity = layout.fill({ id: this.#nextId++, kind, teleports: 0 }, values);
    this.#residents.set(entity.id, {
      entity,
      layout,
      owner: checkPlayer(owner, "owner"),
      isAlwaysVisible: false,
    });
    this.#list = undefined;
    return entity;
  }

  despawn(id: number): void {
    if (this.#residents.delete(check.whole(id, "the entity's id"))) this.#list = undefined;
  }

  find(id: number): AnyEntity | undefined {
    return this.#residents.get(id)?.entity;
  }

  at(id: number): AnyEntity {
    return this.#resident(id).entity;
  }

  setAlwaysVisible(id: number, isAlwaysVisible: boolean): void {
    this.#resident(id).isAlwaysVisible = check.boolean(isAlwaysVisible, "isAlwaysVisible");
  }

  rewind(moment: number): AnyEntity[] {
    const present = { frame: this.completedFrame, population: this.#residents };
    return this.#history.at(check.finite(moment, "the moment"), present);
  }

  broadcast(kind: string, values: object = {}): void {
    this.#post(0, kind, values);
  }

  send(player: number, kind: string, values: object = {}): void {
    if (checkPlayer(player, "the recipient") !== 0) this.#post(player, kind, values);
  }

  kick(player: number, reason: string): void {
    const kick = { player: checkPlayer(player, "the one to kick"), reason: check.text(reason, "the reason") };
    this.pending.kicks.push(create(Report_KickSchema, kick));
  }

  setLocked(isLocked: boolean): void {
    this.pending.locked = check.boolean(isLocked, "isLocked");
  }

  close(reason: string): void {
    this.pending.close ??= check.text(reason, "the reason");
  }

  /** The whole state, and what the game has asked for since the last call. Throws if a value is invalid. */
  takeReport(players: Iterable<Player>): Report {
    const steerers = new Map<number, number>();
    for (const { id, avatar } of players) steerers.set(check.whole(avatar, "player.avatar, an id,"), id);

    const report = this.pending;
    this.pending = create(ReportSchema);
    report.properties = this.#layouts.room.write(this.room, "the room");
    for (const [id, { entity, layout, owner, isAlwaysVisible }] of this.#residents) {
      const holder = `${layout.name} ${id}`;
      const entry = create(Report_EntitySchema);
      entry.id = BigInt(id);
      entry.kind = layout.index;
      entry.values = layout.write(entity, holder);
      entry.owner = steerers.get(id) ?? owner;
      entry.isAvatar = steerers.has(id);
      entry.teleports = check.whole(entity.teleports, `${holder}: teleports`) % 2 ** 32;
      entry.alwaysVisible = isAlwaysVisible;
      report.entities.push(entry);
    }
    this.#history.record({ frame: this.completedFrame, population: this.#residents });
    return report;
  }

  #resident(id: number): Resident {
    const resident = this.#residents.get(check.whole(id, "the entity's id"));
    if (!resident) throw new RangeError(`there is no entity ${id}`);
    return resident;
  }

  #post(recipient: number, kind: string, given: object): void {
    const layout = layoutNamed(kind, this.#layouts.events, "event");
    const values = layout.write(layout.fill({}, given), `the event ${kind}`);
    this.pending.events.push(create(Report_EventSchema, { kind: layout.index, values, recipient }));
  }
}
