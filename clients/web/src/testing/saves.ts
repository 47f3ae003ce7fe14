// A save holds values by name, as the server's checkpoints do, so that a game with another schema can restore it.

import { create } from "@bufbuild/protobuf";
import { type Restore, RestoreSchema, type Record as WireRecord } from "../generated/tickwire/v1/host_pb.js";
import { Layout, type Layouts } from "../host/values/layout.js";
import type { Members } from "../schema/record.js";
import { type Kind, keyOf, type Property, typeOf } from "../schema/schema.js";
import { recordOf } from "./precision.js";
import { Replica } from "./replica.js";

export interface SavedSeat {
  readonly id: number;
  readonly options: Record<string, string>;
  readonly claims: Record<string, string>;
  readonly groups: string[];
  readonly avatar: number;
  readonly isConnected: boolean;
}

/** Plain data, which shares nothing with a room. */
export interface Save {
  readonly frame: number;
  readonly options: Readonly<Record<string, string>>;
  readonly seed: number;
  readonly kinds: { readonly entities: readonly Kind[]; readonly room: Kind };
  readonly replica: Pick<Replica, "nextId" | "properties" | "entities" | "timers" | "metadata" | "isLocked">;
  readonly seats: readonly SavedSeat[];
  readonly lastPlayer: number;
  /** What the rules' `save` returned. */
  readonly bytes: Uint8Array;
}

function isAlike(from: Property, to: Property): boolean {
  const isWidened = typeOf(from) === "integer" && to.shape === "int64";
  if (from.list !== to.list || (typeOf(from) !== typeOf(to) && !isWidened)) return false;
  const hasItems = to.shape === "list" || to.shape === "map";
  return !hasItems || isAlike(from.fields?.[0] as Property, to.fields?.[0] as Property);
}

function convert(from: Property, to: Property, value: unknown): unknown {
  const [fromFields, toFields] = [from.fields ?? [], to.fields ?? []];
  const item = (each: unknown) => convert(fromFields[0] as Property, toFields[0] as Property, each);
  switch (to.shape) {
    case "struct":
      return convertAll(fromFields, toFields, value as Members, true);
    case "list":
      return (value as unknown[]).map(item);
    case "map":
      return new Map(Array.from(value as Map<string, unknown>, ([key, each]) => [key, item(each)]));
    case "enum":
      return to.values?.includes(value as string) ? value : to.values?.[0];
    case "int64":
      return BigInt(value as number | bigint);
    default:
      return value;
  }
}

/** Keeps the properties that have the same name and type in both. */
function convertAll(from: readonly Property[], to: readonly Property[], values: Members, isStruct = false) {
  const kept = to.flatMap((property) => {
    const old = from.find((each) => each.name === property.name && isAlike(each, property));
    const key = keyOf(property, isStruct);
    return old ? [[key, convert(old, property, values[key])] as const] : [];
  });
  return Object.fromEntries(kept);
}

function convertRecord(from: Layout, to: Layout, record: WireRecord | undefined): WireRecord {
  const values = convertAll(from.kind.properties, to.kind.properties, from.read(record) as Members);
  return recordOf(to, values, `the saved ${to.name || "room"}`);
}

/** The saved room in the schema of `layouts`. Entities whose kind is gone are left out. */
export function replicaOf(save: Save, layouts: Layouts): Replica {
  const { entities, properties, ...rest } = structuredClone(save.replica);
  const replica = Object.assign(new Replica(), rest, { frame: save.frame });
  const oldLayouts = save.kinds.entities.map((kind) => new Layout(kind));
  replica.properties = convertRecord(new Layout(save.kinds.room), layouts.room, properties);
  for (const [id, entity] of [...entities].sort(([a], [b]) => a - b)) {
    const from = oldLayouts[entity.kind] as Layout;
    const to = layouts.entities.find(({ name }) => name === from.name);
    if (to)
      replica.entities.set(id, { ...entity, kind: to.index, values: convertRecord(from, to, entity.values) });
  }
  return replica;
}

export function restoreCallOf({ bytes, seats }: Save, replica: Replica): Restore {
  return create(RestoreSchema, {
    saved: bytes,
    frame: BigInt(replica.frame),
    properties: replica.properties,
    entities: [...replica.entities.values()],
    players: structuredClone(seats).map((seat) => ({
      ...seat,
      avatar: BigInt(seat.avatar),
      connected: seat.isConnected,
    })),
    timers: [...replica.timers.values()],
    metadata: { ...replica.metadata },
  });
}
