// Who is sent what. The counterpart of the gateway's Viewer and the client's InterestFilter, and held to them by
// tests/integration/testing.

import type { Report_Entity } from "../generated/tickwire/v1/host_pb.js";
import type { Layout, Layouts } from "../host/values/layout.js";
import type { Entity, Vec2, Vec3 } from "../schema/game.js";
import type { Members } from "../schema/record.js";
import { type Audience, keyOf, type View } from "../schema/schema.js";
import { exactForOwner, hasPrecision, received } from "./precision.js";
import type { Replica } from "./replica.js";
import type { TestView } from "./test-player.js";

/** An entity comes into view at the radius, and leaves it at this many times the radius. */
const viewHysteresis = 1.1;

/** What the rules have granted a player or a spectator. */
export interface Rights {
  /** 0 for a spectator. */
  readonly id: number;
  avatar: number;
  groups: readonly string[];
  /** The entities that `canSee` allows. With `seesAll`, it allows them all. */
  readonly sight: Set<number>;
  readonly seesAll: boolean;
  /** A kicked player's last snapshot has no exact values. */
  isKicked?: boolean;
}

/** A room at one snapshot. */
export class Snapshot {
  readonly #places = new Map<Report_Entity, Vec2 | undefined>();

  /** It holds until the replica's next Report. `isGoverned` says that the rules have `canSee`. */
  constructor(
    readonly replica: Replica,
    readonly layouts: Layouts,
    readonly view: View | undefined,
    readonly isGoverned: boolean,
  ) {}

  layoutOf({ kind }: Report_Entity): Layout {
    return this.layouts.entities[kind] as Layout;
  }

  /** Where on the ground the entity is, if its kind has the view's position. */
  placeOf(entity: Report_Entity): Vec2 | undefined {
    if (!this.#places.has(entity)) {
      const layout = this.layoutOf(entity);
      const property = layout.kind.properties.find(({ name }) => name === this.view?.position);
      const place = property && (received(layout, entity.values)[keyOf(property)] as Vec3);
      const isUpright = property?.type === "vec3" && !this.view?.zUp;
      this.#places.set(entity, place && isUpright ? { x: place.x, y: place.z } : place);
    }
    return this.#places.get(entity);
  }
}

function isIn(audience: Audience | undefined, rights: Rights, { id, owner, group }: Report_Entity): boolean {
  switch (audience) {
    case "owner":
      return rights.id !== 0 && (owner === rights.id || Number(id) === rights.avatar);
    case "group":
      return rights.groups.includes(group);
    case "canSee":
      return rights.seesAll || rights.sight.has(Number(id));
    default:
      return true;
  }
}

/** What the client may not see is zero or empty. */
function valuesFor(rights: Rights, entity: Report_Entity, layout: Layout): Members {
  const { properties, predicted } = layout.kind;
  const hasExactSecrets = properties.some((property) => property.ownerOnly && hasPrecision(property));
  const isOwn = Number(entity.id) === rights.avatar || (hasExactSecrets && isIn("owner", rights, entity));
  const exact = isOwn && !predicted && !rights.isKicked ? (layout.read(entity.values) as Members) : undefined;
  const values = received(layout, entity.values);
  for (const property of properties) {
    const { ownerOnly, visibleTo = "everyone" } = property;
    const key = keyOf(property);
    if (!isIn(ownerOnly ? "owner" : visibleTo, rights, entity)) values[key] = layout.fill({}, {}, "")[key];
    else if (exact && visibleTo === "everyone")
      values[key] = exactForOwner(property, values[key], exact[key]);
  }
  return values;
}

/** Follows what one client sees from snapshot to snapshot. */
export class Viewer {
  /** Where the client has asked to look from, until the next snapshot. */
  camera: Vec2 | undefined;
  /** In a strict view, a client that has had no avatar has none. */
  #centre: Vec2 | undefined;
  #visible = new Set<number>();

  update(snapshot: Snapshot, rights: Rights): void {
    const { replica, view, isGoverned } = snapshot;
    if (view) this.#locate(snapshot, rights, view);
    const visible = new Set<number>();
    for (const [id, entity] of replica.entities) {
      const { audience = isGoverned ? "canSee" : "everyone" } = snapshot.layoutOf(entity).kind;
      if (isIn(audience, rights, entity) && this.#isInRange(snapshot, entity)) visible.add(id);
    }
    this.#visible = visible;
  }

  /** The arguments are those of the latest `update`. */
  view(snapshot: Snapshot, rights: Rights): TestView {
    const { replica, layouts } = snapshot;
    const byId = new Map<number, Entity>();
    for (const id of [...this.#visible].sort((a, b) => a - b)) {
      const entity = replica.entities.get(id) as Report_Entity;
      const layout = snapshot.layoutOf(entity);
      byId.set(id, {
        id,
        kind: layout.name,
        teleports: entity.teleports,
        ...valuesFor(rights, entity, layout),
      } as Entity);
    }
    const find = (id: number, kind?: string) => {
      const entity = byId.get(id);
      return kind === undefined || entity?.kind === kind ? entity : undefined;
    };
    const view = { room: received(layouts.room, replica.properties), entities: [...byId.values()] };
    // Not enumerable, so that two views of the same things are deeply equal.
    return Object.defineProperty(view, "find", { value: find }) as unknown as TestView;
  }

  #locate(snapshot: Snapshot, rights: Rights, { strict }: View): void {
    const avatar = snapshot.replica.entities.get(rights.avatar);
    // A client chooses its camera, so a strict view does not believe it.
    const isBelieved = !strict || rights.seesAll;
    const otherwise = isBelieved ? (this.camera ?? this.#centre ?? { x: 0, y: 0 }) : this.#centre;
    this.#centre = (avatar && snapshot.placeOf(avatar)) ?? otherwise;
    this.camera = undefined;
  }

  #isInRange(snapshot: Snapshot, entity: Report_Entity): boolean {
    const { view } = snapshot;
    const place = view && !entity.alwaysVisible && snapshot.placeOf(entity);
    if (!place) return true;
    if (!this.#centre) return false;
    const reach = view.radius * (this.#visible.has(Number(entity.id)) && !view.strict ? viewHysteresis : 1);
    const [x, y] = [place.x - this.#centre.x, place.y - this.#centre.y];
    return Math.sqrt(x * x + y * y) <= reach;
  }
}
