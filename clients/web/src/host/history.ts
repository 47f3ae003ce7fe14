import type { Members } from "../record.js";
import { blend } from "./blend.js";
import type { Layout } from "./layout.js";

export type AnyEntity = { readonly id: number; readonly kind: string; teleports: number } & Members;

/** By id, in ascending order. */
export type Population = ReadonlyMap<number, { readonly entity: AnyEntity; readonly layout: Layout }>;

export interface Moment {
  readonly frame: number;
  readonly population: Population;
}

function copyOf(entity: AnyEntity, layout: Layout): AnyEntity {
  return layout.copy({ id: entity.id, kind: entity.kind, teleports: entity.teleports }, entity);
}

/** Interpolates as a client does: an entity that is about to despawn or teleport stays where it was. */
function between(earlier: Moment, later: Moment, moment: number): AnyEntity[] {
  const share = later.frame > earlier.frame ? (moment - earlier.frame) / (later.frame - earlier.frame) : 0;
  return Array.from(earlier.population.values(), ({ entity, layout }) => {
    const drawn = copyOf(entity, layout);
    const next = later.population.get(entity.id)?.entity;
    if (share > 0 && next?.teleports === entity.teleports) blend(layout, drawn, next, share);
    return drawn;
  });
}

/** The recent snapshots of a room, for rewinding. The counterpart of services/simulation/world/history.cpp. */
export class History {
  readonly #reachFrames: number;
  readonly #snapshots: Moment[] = [];

  constructor(reachFrames: number) {
    this.#reachFrames = reachFrames;
  }

  record({ frame, population }: Moment): void {
    if (this.#reachFrames === 0) return;
    const snapshots = this.#snapshots;
    if (snapshots.at(-1)?.frame === frame) snapshots.pop();
    while (snapshots[1] && frame - snapshots[1].frame >= this.#reachFrames) snapshots.shift();

    const copies = new Map();
    for (const [id, { entity, layout }] of population)
      copies.set(id, { entity: copyOf(entity, layout), layout });
    snapshots.push({ frame, population: copies });
  }

  at(wanted: number, present: Moment): AnyEntity[] {
    const oldest = this.#snapshots[0] ?? present;
    const moment = Math.max(wanted, present.frame - this.#reachFrames, oldest.frame);
    if (moment >= present.frame) return between(present, present, moment);

    const moments = [...this.#snapshots, present];
    const later = moments.findIndex(({ frame }) => frame > moment);
    return between(moments[later - 1] as Moment, moments[later] as Moment, moment);
  }
}
