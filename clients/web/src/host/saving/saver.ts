import { Buffer } from "node:buffer";
import type { Restore } from "../../generated/tickwire/v1/host_pb.js";
import type { Rules } from "../../rules/rules.js";
import type { Parts } from "../world.js";
import { decodeSave, encodeSave } from "./encoding.js";

/** How often a sleeping room's rules are asked whether they have anything new to save. */
const lookEveryMs = 1000;

/** Saves and restores one room. */
export class Saver {
  readonly #parts: Parts;
  readonly #isPersistent: boolean;
  readonly #onUnfit: (error: Error) => void;
  #last: Uint8Array | undefined;
  #lastLook = 0;
  #isUnfit = false;

  /** `onUnfit` is called for the first of a series of values that cannot be saved. */
  constructor(parts: Parts, isPersistent: boolean, onUnfit: (error: Error) => void) {
    this.#parts = parts;
    this.#isPersistent = isPersistent;
    this.#onUnfit = onUnfit;
  }

  /** The server has a save of the room. */
  get hasSaved(): boolean {
    return this.#last !== undefined;
  }

  /** A persistent room is saved even if its rules have nothing to add. */
  saves(rules: Rules): boolean {
    return this.#isPersistent || rules.save !== undefined;
  }

  /** Undefined if the rules do not save, or their value is unfit. Whatever the rules throw passes through. */
  save(rules: Rules): Uint8Array | undefined {
    const bytes = this.#encode(rules);
    this.#last = bytes ?? this.#last;
    return bytes;
  }

  /** Whether the rules of a sleeping room have changed their own variables, as from a timer of their own. */
  hasNews(rules: Rules): boolean {
    if (this.#parts.revision < 2 || !this.saves(rules)) return false;
    if (performance.now() - this.#lastLook < lookEveryMs) return false;
    const bytes = this.#encode(rules);
    return bytes !== undefined && (!this.#last || Buffer.compare(bytes, this.#last) !== 0);
  }

  /** Puts the saved room in place of all that `create` has done. Returns what the rules' `restore` does. */
  restore(
    rules: Rules,
    { saved, frame, properties, entities, players, timers: savedTimers, metadata }: Restore,
  ): unknown {
    const { clock, state, seats, outbox, timers } = this.#parts;
    this.#last = saved;
    clock.completedFrame = Number(frame);
    clock.advanceTo(clock.completedFrame);
    outbox.clear();
    timers.restore(savedTimers);
    this.#parts.metadata.restore(metadata);
    state.restore(properties, entities, clock.frame);
    seats.restart(state.residents.values());
    for (const { id, options, claims, groups, avatar, connected } of players) {
      const seat = seats.add({ id, options, claims, groups, seen: clock.frame });
      Object.assign(seat, { avatar: Number(avatar), isConnected: connected });
    }
    return rules.restore?.(decodeSave(saved), seats.all);
  }

  #encode(rules: Rules): Uint8Array | undefined {
    this.#lastLook = performance.now();
    if (!this.saves(rules)) return undefined;
    const value = rules.save?.();
    try {
      const bytes = encodeSave(value);
      this.#isUnfit = false;
      return bytes;
    } catch (error) {
      if (!this.#isUnfit) this.#onUnfit(error as Error);
      this.#isUnfit = true;
      return undefined;
    }
  }
}
