import * as check from "../checks.js";
import type { KindTable } from "../schema/kind-table.js";
import { type Members, readRecord } from "../schema/record.js";
import { type Kind, keyOf, type Property, type Schema } from "../schema/schema.js";
import type { OutputTape } from "../wasm/tape.js";

const stateTopics = ["add", "change", "remove", "room"] as const;
const eventTopics = ["event", "eventsLost"] as const;
export const topics = [...stateTopics, ...eventTopics];

export type Topic = (typeof topics)[number];

/** One piece of news. A listener gets the `record`, and then `detail`: the changed keys, or `isDestroyed`. */
type Item = [topic: Topic, record: Members, detail?: string[] | boolean, lastChanged?: string[]];

interface Subscription {
  readonly topic: Topic;
  /** A kind, or a property of the room. */
  readonly filter: string | undefined;
  readonly listener: (...values: unknown[]) => void;
  /** It has yet to be told of the entities or the room that were there before it. */
  isBehind: boolean;
}

function readEntity(tape: OutputTape, kinds: KindTable): [entity: Members, kind: Kind] {
  const id = tape.number();
  const teleports = tape.number();
  const kind = kinds.read(tape);
  return [readRecord(tape, kind, { id, kind: kind.name, teleports }), kind];
}

function readKeys(tape: OutputTape, { properties }: Kind): string[] {
  return tape.list(() => keyOf(properties[tape.number()] as Property));
}

export function readEvents(tape: OutputTape, kinds: KindTable): Members[] {
  return tape.list(() => {
    const kind = kinds.read(tape);
    return readRecord(tape, kind, { kind: kind.name });
  });
}

/** The values that have not changed stay the same objects, for code that compares by identity. */
function merge(previous: Members | undefined, record: Members, changed: string[]): Members {
  // An entity that came and went at once has been handed out already, and may be frozen.
  if (previous === record) return record;
  for (const key in previous) {
    // A new schema may have dropped the property.
    if (key !== "teleports" && key in record && !changed.includes(key)) record[key] = previous[key];
  }
  return record;
}

function call({ topic, filter, listener }: Subscription, [, record, detail]: Item): void {
  try {
    if (filter === undefined || (topic !== "room" && record.kind === filter)) listener(record, detail);
    else if (topic === "room" && (detail as string[]).includes(filter)) listener(record[filter]);
  } catch (error) {
    queueMicrotask(() => {
      throw error;
    });
  }
}

function filtersOf(topic: Topic, schema: Schema): string[] {
  if (topic === "room") return schema.room.properties.map((property) => keyOf(property));
  return (topic === "event" ? schema.events : schema.entities).map(({ name }) => name);
}

/**
 * The listeners for a room's state and events. They run in a microtask after the arrival, so they may call the
 * client, and no timer or drawn frame is needed.
 */
export class Listeners {
  readonly #subscriptions = new Set<Subscription>();
  readonly #listen: (state: boolean, events: boolean) => void;
  #items: Item[] = [];
  /** How many of the items the listeners have had. */
  #told = 0;
  /** As the listeners last heard of them. */
  readonly #entities = new Map<unknown, Members>();
  #room: Members | undefined;

  /** `listen` tells the core which news to keep. */
  constructor(listen: (state: boolean, events: boolean) => void) {
    this.#listen = listen;
  }

  /** Returns a function that removes the listener. */
  add(topic: Topic, filter: unknown, listener: Subscription["listener"], schema: Schema): () => void {
    const what = topic === "room" ? "the room's property" : "the kind";
    const subscription = {
      topic,
      filter: filter === undefined ? filter : check.oneOf(filter, filtersOf(topic, schema), what),
      listener,
      isBehind: topic === "add" || topic === "room",
    };
    this.#subscriptions.add(subscription);
    this.#updateListening();
    queueMicrotask(() => this.#dispatch());
    return () => void (this.#subscriptions.delete(subscription) && this.#updateListening());
  }

  /** Reads what wasm/news_writer.cpp writes. */
  read(tape: OutputTape, kinds: KindTable): void {
    const items = this.#items;
    tape.list(() => {
      const [entity, kind] = readEntity(tape, kinds);
      if (tape.boolean()) items.push(["add", entity]);
      items.push(["remove", entity, tape.boolean(), readKeys(tape, kind)]);
    });
    tape.list(() => items.push(["add", readEntity(tape, kinds)[0]]));
    tape.list(() => {
      const [entity, kind] = readEntity(tape, kinds);
      items.push(["change", entity, readKeys(tape, kind)]);
    });
    if (tape.boolean()) {
      const kind = kinds.read(tape);
      items.push(["room", readRecord(tape, kind, {}), readKeys(tape, kind)]);
    }
    if (tape.boolean()) items.push(["eventsLost", {}]);
    for (const event of readEvents(tape, kinds)) items.push(["event", event]);
    queueMicrotask(() => this.#dispatch());
  }

  #updateListening(): void {
    const isOf = (group: readonly Topic[]) => (topic: Topic) => group.includes(topic);
    const wanted = Array.from(this.#subscriptions, ({ topic }) => topic);
    const state = wanted.some(isOf(stateTopics));
    this.#listen(state, wanted.some(isOf(eventTopics)));
    if (state) return;

    // The core starts again from nothing if a listener is added later.
    this.#items = this.#items.slice(this.#told).filter(([topic]) => isOf(eventTopics)(topic));
    this.#told = 0;
    this.#entities.clear();
    this.#room = undefined;
  }

  #dispatch(): void {
    for (const subscription of this.#subscriptions) if (subscription.isBehind) this.#catchUp(subscription);

    // A listener that calls the client can add to the items, or replace them.
    while (this.#told < this.#items.length) this.#tell(this.#items[this.#told++] as Item);
    this.#items = [];
    this.#told = 0;
  }

  #catchUp(subscription: Subscription): void {
    subscription.isBehind = false;
    if (subscription.topic === "room") {
      if (this.#room) call(subscription, ["room", this.#room, Object.keys(this.#room)]);
      return;
    }
    for (const entity of this.#entities.values()) {
      if (this.#subscriptions.has(subscription)) call(subscription, ["add", entity]);
    }
  }

  #tell(item: Item): void {
    const [topic, record, detail, lastChanged] = item;
    if (topic === "room") this.#room = merge(this.#room, record, detail as string[]);
    if (topic === "change" || topic === "remove")
      merge(this.#entities.get(record.id), record, lastChanged ?? (detail as string[]));
    if (topic === "add" || topic === "change") this.#entities.set(record.id, record);
    if (topic === "remove") this.#entities.delete(record.id);
    for (const subscription of [...this.#subscriptions]) {
      const isDue = subscription.topic === topic && !subscription.isBehind;
      if (isDue && this.#subscriptions.has(subscription)) call(subscription, item);
    }
  }
}
