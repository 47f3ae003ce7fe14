// What a client and the server must derive alike from the call that the rules are in: random numbers, and the ids
// of predicted entities. tests/vectors/prediction.json holds this file to the C++.

export const firstStepId = 2 ** 52;
const spawnsPerStamp = 256;
const playerSlots = 4095;
const idsPerStamp = spawnsPerStamp * (playerSlots + 1);
const stampLimit = 2 ** 32;

/** The values of `who` that stand for no player. */
const Who = { tick: 0, elsewhere: 0xfffffffe, create: 0xffffffff };

function mix(value: number): number {
  let hash = value >>> 0;
  hash = Math.imul(hash ^ (hash >>> 16), 0x7feb352d);
  hash = Math.imul(hash ^ (hash >>> 15), 0x846ca68b);
  return (hash ^ (hash >>> 16)) >>> 0;
}

/** Tracks why a world's rules are running: to create the room, to apply an input, or to tick. */
export class Cause {
  readonly #seed: number;
  /** The last `stamp * 256 + order` that each slot has used, so that no id comes twice. */
  readonly #marks = new Map<number, number>();
  #stamp = 0;
  #who = Who.elsewhere;
  #draws = 0;
  #drawsElsewhere = 0;

  constructor(seed: number) {
    this.#seed = mix(seed);
  }

  inCreate<Result>(call: () => Result): Result {
    return this.#within(0, Who.create, call);
  }

  inInput<Result>(player: number, stamp: number, call: () => Result): Result {
    return this.#within(stamp, player, call);
  }

  inTick<Result>(frame: number, call: () => Result): Result {
    return this.#within(frame, Who.tick, call);
  }

  /** From 0 up to 1. `frame` counts only outside the three calls. */
  random(frame: number): number {
    const isElsewhere = this.#who === Who.elsewhere;
    const draw = isElsewhere ? this.#drawsElsewhere++ : this.#draws++;
    const stamp = isElsewhere ? frame : this.#stamp;
    return mix(mix(mix(this.#seed + (stamp >>> 0)) + this.#who) + draw) / 2 ** 32;
  }

  /**
   * Calls `spawn` with the id for a new entity of a predicted kind, or with undefined if it gets an ordinary id.
   * If `spawn` throws, the id stays free.
   */
  withStepId<Result>(taken: { has(id: number): boolean }, spawn: (id?: number) => Result): Result {
    const who = this.#who;
    if (who === Who.elsewhere || who === Who.create) return spawn();
    const slot = who === Who.tick ? 0 : 1 + ((who - 1) % playerSlots);
    const first = Math.max((this.#marks.get(slot) ?? -1) + 1, this.#stamp * spawnsPerStamp);
    for (let mark = first; mark < stampLimit * spawnsPerStamp; mark++) {
      const stamp = Math.floor(mark / spawnsPerStamp);
      const id = firstStepId + stamp * idsPerStamp + slot * spawnsPerStamp + (mark % spawnsPerStamp);
      if (taken.has(id)) continue;
      const result = spawn(id);
      this.#marks.set(slot, mark);
      return result;
    }
    return spawn();
  }

  /** A replay gives out the same ids again. */
  forgetIds(): void {
    this.#marks.clear();
  }

  #within<Result>(stamp: number, who: number, call: () => Result): Result {
    this.#stamp = stamp;
    this.#who = who;
    this.#draws = 0;
    try {
      return call();
    } finally {
      this.#who = Who.elsewhere;
    }
  }
}
