import type { ThreadSettings } from "./messages.js";
import type { Problem } from "./problem.js";
import type { Revision } from "./revision.js";
import { RulesThread } from "./rules-thread.js";

export type Outcome = "old rules go on" | "no rules run" | "room closed" | "rooms paused";

export interface SwapListener {
  /** The newest rules run. `closedRooms` had players, but no save. */
  handleSwap(closedRooms: readonly string[]): void;
  handleProblem(problem: Problem, outcome: Outcome): void;
}

/**
 * Keeps the newest rules that work hosted. A swap is a deploy in small: the new rules connect as a second host, and
 * the old ones stop, which moves their rooms. If the new ones fail, the old ones are hosted again.
 */
export class Swapper {
  readonly #settings: ThreadSettings;
  readonly #listener: SwapListener;
  /** Started ahead, because that takes longer than the rest of a swap. */
  #spare: RulesThread | undefined;
  #loading: RulesThread | undefined;
  #running: { readonly thread: RulesThread; readonly revision: Revision } | undefined;
  #next: Revision | undefined;
  #fallback: Revision | undefined;
  #work: Promise<void> = Promise.resolve();
  #isClosed = false;

  constructor(settings: ThreadSettings, listener: SwapListener) {
    this.#settings = settings;
    this.#listener = listener;
    this.#spare = this.#newThread();
  }

  /** No newer revision is waiting for its turn. */
  get isUpToDate(): boolean {
    return this.#next === undefined;
  }

  /** Resolves once the revision runs, has failed, or has been overtaken by a newer one. */
  swapIn(revision: Revision): Promise<void> {
    this.#next = revision;
    void this.#loading?.terminate();
    return this.#schedule();
  }

  /** Resolves once the server has the rooms' last saves. */
  async close(): Promise<void> {
    this.#isClosed = true;
    void this.#loading?.terminate();
    await this.#work;
    await this.#running?.thread.retire();
  }

  #newThread(): RulesThread {
    return new RulesThread(this.#settings, (problem, outcome) =>
      this.#listener.handleProblem(problem, outcome),
    );
  }

  #schedule(): Promise<void> {
    this.#work = this.#work.then(async () => {
      const next = this.#next;
      this.#next = undefined;
      if (next) await this.#install(next);
      if (!this.#running && !this.#next) await this.#fallBack();
      if (!this.#isClosed) this.#spare ??= this.#newThread();
    });
    return this.#work;
  }

  async #install(revision: Revision): Promise<void> {
    const old = this.#running;
    const thread = await this.#host(revision, Boolean(old ?? this.#fallback));
    if (!thread) return;
    const handover = await old?.thread.retire();
    if (handover) this.#fallback = old?.revision;
    if (await thread.receive(handover?.moved ?? [])) this.#listener.handleSwap(handover?.closed ?? []);
  }

  async #fallBack(): Promise<void> {
    if (this.#fallback && (await this.#host(this.#fallback, false))) this.#fallback = undefined;
  }

  /** Resolves to the running thread, or to undefined if the rules do not load. */
  async #host(revision: Revision, hasFallback: boolean): Promise<RulesThread | undefined> {
    if (this.#isClosed) return undefined;
    const thread = this.#spare ?? this.#newThread();
    [this.#spare, this.#loading] = [undefined, thread];
    const isHosted = await thread.host(revision, hasFallback);
    this.#loading = undefined;
    const report = (problem: Problem) => {
      if (this.#next || this.#isClosed) return;
      this.#listener.handleProblem(problem, hasFallback ? "old rules go on" : "no rules run");
    };
    if (!isHosted) {
      report(await thread.ended);
      return undefined;
    }

    this.#running = { thread, revision };
    void thread.ended.then((problem) => {
      if (this.#running?.thread !== thread) return;
      this.#running = undefined;
      report(problem);
      void this.#schedule();
    });
    return thread;
  }
}
