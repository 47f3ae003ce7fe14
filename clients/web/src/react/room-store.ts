import type { AnyGame, Client, Entity, Game } from "../index.js";

/** The room's newest values. Nothing in it is ever modified, and what has not changed keeps its identity. */
export interface RoomState<G extends Game = AnyGame> {
  readonly room: Readonly<G["room"]>;
  /** In ascending order of id. */
  readonly entities: readonly Entity<G>[];
  /** The id of the entity that this player steers, or 0. */
  readonly avatar: number;
  /** Call it within the selector. Given a `kind`, it finds only an entity of that kind. */
  find<Kind extends keyof G["entities"] = keyof G["entities"]>(
    id: number,
    kind?: Kind,
  ): Entity<G, Kind> | undefined;
}

/**
 * Gathers what a client's listeners hear into one immutable state, for `useSyncExternalStore`. It never samples, so
 * a page's own loop still gets every spawn and event. It listens only while it has subscribers.
 */
export class RoomStore {
  static readonly #stores = new WeakMap<Client, RoomStore>();

  /** Undefined until the listeners have first been told. */
  state: RoomState | undefined;

  readonly #client: Client;
  readonly #subscribers = new Set<() => void>();
  readonly #byId = new Map<number, Entity>();
  #removers: (() => void)[] = [];
  /** Undefined once `#byId` has changed. */
  #entities: Entity[] | undefined;
  #room: RoomState["room"] | undefined;
  #isPublishing = false;

  /** All components share one store for each client. */
  static of(client: Client): RoomStore {
    const store = RoomStore.#stores.get(client) ?? new RoomStore(client);
    RoomStore.#stores.set(client, store);
    return store;
  }

  private constructor(client: Client) {
    this.#client = client;
  }

  readonly subscribe = (subscriber: () => void): (() => void) => {
    this.#subscribers.add(subscriber);
    if (this.#removers.length === 0 && this.#client.state !== "closed") this.#listen();
    return () => {
      this.#subscribers.delete(subscriber);
      // Not at once, since a component that takes this one's place subscribes in the same commit.
      queueMicrotask(() => this.#stopIfUnused());
    };
  };

  readonly #find = (id: number, kind?: string) => {
    const entity = this.#byId.get(id);
    return kind === undefined || entity?.kind === kind ? entity : undefined;
  };

  #listen(): void {
    const client = this.#client;
    const change = (id: number, entity?: Entity) => {
      if (entity) this.#byId.set(id, entity);
      else this.#byId.delete(id);
      this.#entities = undefined;
      this.#publishSoon();
    };
    this.#removers = [
      client.on("add", (entity) => change(entity.id, entity)),
      client.on("change", (entity) => change(entity.id, entity)),
      client.on("remove", ({ id }) => change(id)),
      client.on("room", (room) => {
        this.#room = room;
        this.#publishSoon();
      }),
      client.on("avatar", () => this.#publishSoon()),
    ];
    if (client.room.schema.room.properties.length === 0) this.#room = {};
    this.#publishSoon();
  }

  /** A closed client tells new listeners nothing, so its last state is kept. */
  #stopIfUnused(): void {
    if (this.#subscribers.size > 0 || this.#client.state === "closed") return;
    for (const remove of this.#removers.splice(0)) remove();
    this.#byId.clear();
    this.state = this.#entities = this.#room = undefined;
  }

  /** Listeners hear all of a snapshot in one microtask, so selectors never see half of one. */
  #publishSoon(): void {
    if (this.#isPublishing) return;
    this.#isPublishing = true;
    queueMicrotask(() => {
      this.#isPublishing = false;
      if (!this.#room) return;
      this.#entities ??= [...this.#byId.values()].sort((a, b) => a.id - b.id);
      const find = this.#find as RoomState["find"];
      this.state = { room: this.#room, entities: this.#entities, avatar: this.#client.avatar, find };
      for (const subscriber of this.#subscribers) subscriber();
    });
  }
}
