import { type Members, readRecord } from "./record.js";
import type { Kind, Schema } from "./schema.js";
import type { OutputTape } from "./tape.js";
import { Layout, NumberReader, View } from "./view.js";

interface Identity {
  readonly id: number;
  readonly kind: string;
  teleports: number;
}

const noEvents: readonly Members[] = [];

/** The scene that users see, kept up to date from what wasm/scene_writer.cpp writes. */
export class SceneView {
  time = 0;
  resynced = false;
  rolledBack = false;
  restarted = false;
  readonly room = {};
  readonly entities: Identity[] = [];
  readonly spawned: Identity[] = [];
  readonly despawned: Identity[] = [];
  readonly leftView: Identity[] = [];
  events: readonly Members[] = noEvents;
  eventsLost = false;

  readonly #eventKinds: readonly Kind[];
  readonly #layouts: Layout[];
  readonly #byId = new Map<number, Identity>();
  readonly #room: View;
  readonly #roomNumberReader: NumberReader;
  #views: View<Identity>[] = [];
  #numberReader = new NumberReader([]);

  constructor(schema: Schema) {
    this.#eventKinds = schema.events;
    this.#layouts = schema.entities.map((kind) => new Layout(kind));
    this.#room = new View(new Layout(schema.room), this.room);
    this.#roomNumberReader = new NumberReader([this.#room]);
  }

  find(id: number): Identity | undefined {
    return this.#byId.get(id);
  }

  /** Clears the flags and lists that last for one drawn frame, and leaves the entities as they are. */
  hold(): void {
    this.resynced = false;
    this.rolledBack = false;
    this.restarted = false;
    this.events = noEvents;
    this.eventsLost = false;
    if (this.spawned.length > 0) this.spawned.length = 0;
    if (this.despawned.length > 0) this.despawned.length = 0;
    if (this.leftView.length > 0) this.leftView.length = 0;
  }

  read(tape: OutputTape): void {
    this.hold();
    this.time = tape.number();
    this.resynced = tape.boolean();
    this.rolledBack = tape.boolean();
    this.restarted = tape.boolean();
    this.#roomNumberReader.read(tape);
    this.#room.readBlobs(tape);

    if (tape.boolean()) this.#readEntityList(tape);
    this.#numberReader.read(tape);
    while (tape.boolean()) {
      const view = this.#views[tape.number()] as View<Identity>;
      view.object.teleports = tape.number();
      view.readBlobs(tape);
    }
    this.eventsLost = tape.boolean();
    if (tape.boolean()) this.#readEvents(tape);
  }

  #readEvents(tape: OutputTape): void {
    this.events = tape.list(() => {
      const kind = this.#eventKinds[tape.number()] as Kind;
      return readRecord(tape, kind, { kind: kind.name });
    });
  }

  #readEntityList(tape: OutputTape): void {
    const leaving: (View<Identity> | undefined)[] = this.#views;
    this.#views = tape.list(() => {
      if (!tape.boolean()) return this.#readSpawned(tape);
      const index = tape.number();
      const view = leaving[index] as View<Identity>;
      leaving[index] = undefined;
      return view;
    });

    this.#numberReader = new NumberReader(this.#views);

    const outOfView = new Set(tape.list(() => tape.number()));
    for (const view of leaving) {
      if (!view) continue;
      (outOfView.has(view.object.id) ? this.leftView : this.despawned).push(view.object);
      this.#byId.delete(view.object.id);
    }
    for (const entity of this.spawned) this.#byId.set(entity.id, entity);
    this.entities.length = 0;
    for (const view of this.#views) this.entities.push(view.object);
  }

  #readSpawned(tape: OutputTape): View<Identity> {
    const id = tape.number();
    const layout = this.#layouts[tape.number()] as Layout;
    const view = new View(layout, { id, kind: layout.kind.name, teleports: 0 });
    this.spawned.push(view.object);
    return view;
  }
}
