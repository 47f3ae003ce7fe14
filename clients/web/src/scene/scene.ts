import { facadeOf } from "../facade.js";
import type { KindTable } from "../schema/kind-table.js";
import type { Members } from "../schema/record.js";
import type { Kind } from "../schema/schema.js";
import type { OutputTape } from "../wasm/tape.js";
import { readEvents } from "./listeners.js";
import { Layout, NumberReader, teleports, View } from "./view.js";

interface Identity {
  readonly id: number;
  readonly kind: string;
}

function identify(id: number, { kind }: Layout): Identity {
  return Object.defineProperty({ id, kind: kind.name }, "teleports", teleports);
}

/** Empties the list, or replaces one that a store has frozen. */
function emptied(list: Identity[]): Identity[] {
  if (!Object.isExtensible(list)) return [];
  if (list.length > 0) list.length = 0;
  return list;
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
  #room: View;
  #roomNumberReader = new NumberReader([]);
  /** The entities whose numbers come with each scene. The others are dormant. */
  #written: View<Identity>[] = [];
  #numberReader = new NumberReader([]);

  constructor(room: Kind, kinds: KindTable) {
    this.#kinds = kinds;
    this.#room = new View(new Layout(room), this.room);
  }

  find(id: number): Identity | undefined {
    return this.#byId.get(id)?.object;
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

    this.#roomNumberReader.read(tape);
    if (tape.boolean()) this.#room.readBlobs(tape);
    if (tape.boolean()) this.#readWritten(tape);
    this.#numberReader.read(tape);
    while (tape.boolean()) {
      const view = this.#written[tape.number()] as View<Identity>;
      view.readTeleports(tape);
      view.readBlobs(tape);
    }
    this.eventsLost = tape.boolean();
    if (tape.boolean()) this.events = readEvents(tape, this.#kinds);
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
    this.#roomNumberReader = new NumberReader([this.#room]);
    tape.list(() => {
      const id = tape.number();
      const layout = this.#readLayout(tape);
      this.#byId.set(id, (this.#byId.get(id) as View<Identity>).reshape(layout, identify(id, layout)));
    });
    this.#relist();
  }

  #readEntityList(tape: OutputTape): void {
    const { despawned, leftView } = this;
    for (const departed of [despawned, leftView]) {
      for (let count = tape.number(); count > 0; count--) {
        const view = this.#byId.get(tape.number()) as View<Identity>;
        new NumberReader([view]).read(tape);
        view.readBlobs(tape);
        departed.push(view.object);
        this.#byId.delete(view.object.id);
      }
    }
    const places = tape.list(() => this.#readSpawned(tape));
    if (!this.#splice(despawned.concat(leftView), places)) this.#relist();
  }

  /** Fails if there are too many changes, or if the user or a store has changed or frozen the list. */
  #splice(departed: Identity[], places: number[]): boolean {
    const { entities, spawned } = this;
    const isIntact = entities.length - departed.length + spawned.length === this.#byId.size;
    if (!isIntact || !Object.isExtensible(entities) || departed.length + spawned.length > maxSplices)
      return false;
    for (const entity of departed) {
      const place = entities.lastIndexOf(entity);
      if (place < 0) return false;
      entities.splice(place, 1);
    }
    for (const [index, entity] of spawned.entries()) entities.splice(places[index] as number, 0, entity);
    return true;
  }

  #relist(): void {
    this.entities = emptied(this.entities);
    for (const view of this.#byId.values()) this.entities.push(view.object);
    this.entities.sort((a, b) => a.id - b.id);
  }

  /** Returns the entity's place in the list. */
  #readSpawned(tape: OutputTape): number {
    const id = tape.number();
    const layout = this.#readLayout(tape);
    const view = new View(layout, identify(id, layout));
    this.#byId.set(id, view);
    this.spawned.push(view.object);
    return tape.number();
  }

  #readWritten(tape: OutputTape): void {
    this.#written = [];
    for (let count = tape.number(); count > 0; count--) {
      const view = this.#byId.get(tape.number()) as View<Identity>;
      view.readTeleports(tape);
      this.#written.push(view);
    }
    this.#numberReader = new NumberReader(this.#written);
  }
}

export function createScene(room: Kind, kinds: KindTable): SceneView {
  return facadeOf(new SceneView(room, kinds), "Scene");
}
