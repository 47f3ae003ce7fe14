import type {
  Report,
  Report_Entity,
  Report_Timer,
  Record as WireRecord,
} from "../generated/tickwire/v1/host_pb.js";
import type { Blob } from "../generated/tickwire/v1/state_pb.js";
import { firstStepId } from "../rules/cause.js";

/** What the server keeps of a room, from its host's Reports. It is plain data, so that a save is a copy of it. */
export class Replica {
  frame = 0;
  /** Above every ordinary id that the room has used. */
  nextId = 1;
  properties: WireRecord | undefined;
  readonly entities = new Map<number, Report_Entity>();
  /** By name, in the order of setting. */
  readonly timers = new Map<string, Report_Timer>();
  metadata: Record<string, string> = {};
  isLocked = false;

  handleReport({ properties, entities, changes, timers, metadata, locked }: Report): void {
    for (const id of changes?.despawned ?? []) this.entities.delete(Number(id));
    for (const { entity } of changes?.endings ?? []) this.#noteId(Number(entity?.id));
    this.properties = properties ?? this.properties;
    for (const entity of entities) {
      this.entities.set(Number(entity.id), entity);
      this.#noteId(Number(entity.id));
    }

    let at = 0;
    for (const id of changes?.ids ?? []) {
      const record = this.#recordOf(id);
      const start = at;
      at += record.numbers.length;
      record.numbers = changes?.numbers.slice(start, at) as number[];
    }
    for (const { id, index, value } of changes?.blobs ?? []) this.#recordOf(id).blobs[index] = value as Blob;

    for (const timer of timers) {
      this.timers.delete(timer.name);
      if (timer.frame !== undefined) this.timers.set(timer.name, timer);
    }
    const texts = Object.entries({ ...this.metadata, ...metadata });
    this.metadata = Object.fromEntries(texts.filter(([, value]) => value !== ""));
    this.isLocked = locked ?? this.isLocked;
  }

  /** Removes the timers that are due, and returns them in the order in which they fire. */
  takeDueTimers(): Report_Timer[] {
    const due = [...this.timers.values()].filter(({ frame }) => Number(frame) <= this.frame);
    for (const { name } of due) this.timers.delete(name);
    return due.sort((a, b) => Number(a.frame) - Number(b.frame));
  }

  #noteId(id: number): void {
    if (id < firstStepId) this.nextId = Math.max(this.nextId, id + 1);
  }

  #recordOf(id: bigint): WireRecord {
    return (id === 0n ? this.properties : this.entities.get(Number(id))?.values) as WireRecord;
  }
}
