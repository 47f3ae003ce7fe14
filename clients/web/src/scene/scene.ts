import * as check from "../checks.js";
import { facadeOf } from "../facade.js";
import type { KindTable } from "../schema/kind-table.js";
import type { Members } from "../schema/record.js";
import type { Kind, Schema } from "../schema/schema.js";
import type { OutputTape } from "../wasm/tape.js";
import { ColumnTable } from "./columns.js";
import { readEvents } from "./listeners.js";
import { Layout, NumberReader, teleports, View } from "./view.js";

interface Identity {
  readonly id: number;
  readonly kind: string;
  readonly teleports: number;
}

function identify(id: number, { kind }: Layout): Identity {
  return Object.defineProperty({ id, kind: kind.name }, "teleports", teleports) as Identity;
}

/** Empties the list, or replaces one that a store has frozen. */
function emptied(list: Identity[]): Identity[] {
  if (!Object.isExtensible(list)) return [];
  if (list.length > 0) list.length = 0;
  return list;
}

/** The index of the first entity whose id is not below `id`. The entities are in ascending order of id. */
function placeOf(entities: readonly Identity[], id: number): number {
  let low = 0;
  for (let high = entities.length; low < high; ) {
    const middle = (low + high) >>> 1;
    if ((entities[middle] as Identity).id < id) low = middle + 1;
    else high = middle;
  }
  return low;
}

const noEvents: readonly Members[] = [];

/** Up to this many spawns and despawns are spliced into the list of entities. For more, it is made afresh. */
const maxSplices = 32;

/** The scene that users see, kept up to date from what wasm/scene_writer.cpp writes. */
export class SceneView {
  time = 0;
  resynced = false;
  rolledBack = false;
  restarted = false;
  room = {};
  entities: Identity[] = [];
  spawned: Identity[] = [];
  despawned: Identity[] = [];
  leftView: Identity[] = [];
  events: readonly Members[] = noEvents;
  eventsLost = false;

  readonly #kinds: KindTable;
  readonly #layouts = new Map<Kind, Layout>();
  readonly #byId = new Map<number, View<Identity>>();
  /** The length at which `entities` was left. */
  #listed = 0;
  #room: View;
  readonly #schema: () => Schema;
  /** For the kinds that are shown as columns, and not in `entities`. */
  readonly #tables = new Map<string, ColumnTable>();
  /** The same tables, since going through a map makes garbage. */
  #tableList: ColumnTable[] = [];
  /** The entities whose numbers come with each scene. The others are dormant. */
  #written: View<Identity>[] = [];
  #numberReader = new NumberReader([]);

  /** `schema` gives the latest. `columns` names kinds. */
  constructor(schema: () => Schema, kinds: KindTable, columns: readonly string[]) {
    this.#schema = schema;
    this.#kinds = kinds;
    this.#room = new View(new Layout(schema().room), this.room);
    for (const name of columns) this.#tabulate(name);
  }

  find(id: number): Identity | undefined {
    const view = this.#byId.get(id);
    if (view) this.#tableOf(view)?.refresh(view);
    return view?.object;
  }

  columns(kind: string): Members {
    const table = this.#tables.get(kind);
    check.expect(table !== undefined, "the kind", "one that options.columns names", kind);
    return table.columns;
  }

  /** Clears the flags and lists that last for one drawn frame, and leaves the entities as they are. */
  hold(): void {
    this.resynced = false;
    this.rolledBack = false;
    this.restarted = false;
    this.events = noEvents;
    this.eventsLost = false;
    this.spawned = emptied(this.spawned);
    this.despawned = emptied(this.despawned);
    this.leftView = emptied(this.leftView);
  }

  read(tape: OutputTape): void {
    this.hold();
    this.time = tape.number();
    this.resynced = tape.boolean();
    this.rolledBack = tape.boolean();
    this.restarted = tape.boolean();
    if (tape.boolean()) this.#readEntityList(tape);
    if (tape.boolean()) this.#readKinds(tape);

    this.#room.readNumbers(tape);
    if (tape.boolean()) this.#room.readBlobs(tape);
    if (tape.boolean()) this.#readWritten(tape);
    for (let index = 0; index < this.#tableList.length; index++) this.#tableList[index]?.read(tape);
    this.#numberReader.read(tape);
    while (tape.boolean()) {
      const view = this.#written[tape.number()] as View<Identity>;
      view.readTeleports(tape);
      view.readBlobs(tape);
      this.#tableOf(view)?.copyTeleports(view);
    }
    // `find` refreshes an entity that is in a table.
    for (let index = 0; index < this.spawned.length; index++) this.find((this.spawned[index] as Identity).id);
    this.eventsLost = tape.boolean();
    if (tape.boolean()) this.events = readEvents(tape, this.#kinds);
  }

  #tableOf({ row, object }: View<Identity>): ColumnTable | undefined {
    return row < 0 ? undefined : this.#tables.get(object.kind);
  }

  /** Makes a kind's table afresh. A kind that the schema lacks has only `id` and `teleports`. */
  #tabulate(name: string): void {
    const kind = this.#schema().entities.find((kind) => kind.name === name) ?? { name, properties: [] };
    const rows = [...this.#byId.values()].filter(({ object }) => object.kind === name);
    rows.sort((a, b) => a.object.id - b.object.id);
    this.#tables.set(name, new ColumnTable(kind, rows, this.#tables.get(name)));
    this.#tableList = [...this.#tables.values()];
  }

  #readLayout(tape: OutputTape): Layout {
    const kind = this.#kinds.read(tape);
    const layout = this.#layouts.get(kind) ?? new Layout(kind);
    this.#layouts.set(kind, layout);
    return layout;
  }

  /** For the first scene of a schema. The room and the entities stay the same objects, unless they are frozen. */
  #readKinds(tape: OutputTape): void {
    this.#room = this.#room.reshape(this.#readLayout(tape), {});
    this.room = this.#room.object;
    tape.list(() => {
      const id = tape.number();
      const layout = this.#readLayout(tape);
      this.#byId.set(id, (this.#byId.get(id) as View<Identity>).reshape(layout, identify(id, layout)));
    });
    for (const name of this.#tables.keys()) this.#tabulate(name);
    this.#relist();
  }

  #readEntityList(tape: OutputTape): void {
    const { despawned, leftView } = this;
    for (const departed of [despawned, leftView]) {
      for (let count = tape.number(); count > 0; count--) {
        const view = this.#byId.get(tape.number()) as View<Identity>;
        view.readNumbers(tape);
        view.readBlobs(tape);
        departed.push(view.object);
        this.#byId.delete(view.object.id);
      }
    }
    for (let count = tape.number(); count > 0; count--) this.#readSpawned(tape);

    const departed = despawned.concat(leftView);
    const changed = departed.concat(this.spawned);
    for (const name of this.#tables.keys())
      if (changed.some(({ kind }) => kind === name)) this.#tabulate(name);
    const isListed = ({ kind }: Identity) => !this.#tables.has(kind);
    if (!this.#splice(departed.filter(isListed), this.spawned.filter(isListed))) this.#relist();
    this.#listed = this.entities.length;
  }

  /** Fails if there are too many changes, or if the user or a store has changed or frozen the list. */
  #splice(departed: Identity[], spawned: Identity[]): boolean {
    const { entities } = this;
    const isIntact = entities.length === this.#listed && Object.isExtensible(entities);
    if (!isIntact || departed.length + spawned.length > maxSplices) return false;
    for (const entity of departed) {
      const place = entities.lastIndexOf(entity);
      if (place < 0) return false;
      entities.splice(place, 1);
    }
    for (const entity of spawned) entities.splice(placeOf(entities, entity.id), 0, entity);
    return true;
  }

  #relist(): void {
    this.entities = emptied(this.entities);
    for (const { row, object } of this.#byId.values()) if (row < 0) this.entities.push(object);
    this.entities.sort((a, b) => a.id - b.id);
    this.#listed = this.entities.length;
  }

  #readSpawned(tape: OutputTape): void {
    const id = tape.number();
    const layout = this.#readLayout(tape);
    const view = new View(layout, identify(id, layout));
    this.#byId.set(id, view);
    this.spawned.push(view.object);
  }

  #readWritten(tape: OutputTape): void {
    this.#written = [];
    for (const table of this.#tableList) table.clearWritten();
    for (let count = tape.number(), start = 0; count > 0; count--) {
      const view = this.#byId.get(tape.number()) as View<Identity>;
      view.readTeleports(tape);
      this.#tableOf(view)?.addWritten(view, start);
      start += view.layout.width;
      this.#written.push(view);
    }
    this.#numberReader = new NumberReader(this.#written);
  }
}

export function createScene(schema: () => Schema, kinds: KindTable, columns: readonly string[]): SceneView {
  return facadeOf(new SceneView(schema, kinds, columns), "Scene");
}
