import { EventEmitter } from "node:events";
import { Worker } from "node:worker_threads";
import { settlesWithin } from "../../host/patience.js";
import { type Handover, heartbeatMs, type News, type Order, type ThreadSettings } from "./messages.js";
import { type Problem, problemOf } from "./problem.js";
import type { Revision } from "./revision.js";

const loadTimeoutMs = 30_000;
/** Longer than a host's `stop` takes, so only rules that never return run into it. */
const retireTimeoutMs = 4000;
/** Longer than an async `restore` may take. */
const restoreTimeoutMs = 6000;
/** Counted in beats and not in time, so that a pause of the whole process is not mistaken for a stall. */
const stallBeats = 6;
const stall = {
  message: `a rule has not returned after ${(stallBeats * heartbeatMs) / 1000} s: look for an endless loop`,
  stack: "",
  frame: "",
};

/** Hears of the faults that the thread survives. */
export type FaultListener = (problem: Problem, outcome: "room closed" | "rooms paused") => void;

/** The command's end of worker.ts. The thread gets ready at once, and waits for its rules. */
export class RulesThread {
  /** Resolves to the cause once the thread has ended. */
  readonly ended: Promise<Problem>;
  readonly #worker: Worker;
  readonly #changes = new EventEmitter();
  readonly #restoredRooms = new Set<string>();
  readonly #onFault: FaultListener;
  #revision: Revision | undefined;
  #watchdog: ReturnType<typeof setInterval> | undefined;
  #missedBeats = 0;
  #isHosting = false;
  #hasEnded = false;
  #handover: Handover | undefined;
  #cause: Problem | undefined;

  constructor(settings: ThreadSettings, onFault: FaultListener) {
    this.#onFault = onFault;
    this.#worker = new Worker(new URL("worker.js", import.meta.url), { workerData: settings });
    this.#worker.on("message", (news: News) => {
      this.#handle(news);
      this.#changes.emit("change");
    });
    this.#worker.on("error", (error) => {
      this.#cause ??= problemOf(error);
    });
    this.ended = new Promise((resolve) => {
      this.#worker.on("exit", () => {
        this.#hasEnded = true;
        clearInterval(this.#watchdog);
        this.#changes.emit("change");
        resolve(this.#cause ?? problemOf(new Error("the rules called process.exit")));
      });
    });
  }

  /** Resolves to whether players can join. If not, the thread has ended. With a fallback, it ends when a room fails. */
  async host(revision: Revision, hasFallback: boolean): Promise<boolean> {
    this.#revision = revision;
    this.#order({ kind: "host", hasFallback });
    await this.#until(() => this.#isHosting, loadTimeoutMs);
    if (this.#isHosting) return true;
    this.#cause ??= this.#hasEnded
      ? undefined
      : problemOf(new Error(`the rules have not loaded after ${loadTimeoutMs / 1000} s`));
    await this.terminate();
    return false;
  }

  /** Waits until these rooms have come from other rules, and resolves to whether the rules still run. */
  async receive(rooms: readonly string[]): Promise<boolean> {
    await this.#until(() => rooms.every((room) => this.#restoredRooms.has(room)), restoreTimeoutMs);
    return !this.#hasEnded && this.#missedBeats < stallBeats;
  }

  /** Hands the rooms over, and ends the thread. Resolves to undefined if the rules have hung or failed. */
  async retire(): Promise<Handover | undefined> {
    clearInterval(this.#watchdog);
    this.#order({ kind: "retire" });
    await this.#until(() => false, retireTimeoutMs);
    await this.terminate();
    return this.#handover;
  }

  async terminate(): Promise<void> {
    await this.#worker.terminate();
  }

  #order(order: Order): void {
    this.#worker.postMessage(order);
  }

  #handle(news: News): void {
    if (news.kind === "invoke") {
      const { id, invocation } = news;
      void this.#revision?.answer(invocation).then((answer) => this.#order({ kind: "answer", id, answer }));
    } else if (news.kind === "hosted") {
      this.#isHosting = true;
      this.#watchdog = setInterval(() => {
        if (++this.#missedBeats === stallBeats) this.#onFault(stall, "rooms paused");
      }, heartbeatMs);
    } else if (news.kind === "heartbeat") {
      this.#missedBeats = 0;
    } else if (news.kind === "restored") {
      this.#restoredRooms.add(news.room);
    } else if (news.kind === "failed") {
      if (news.isFatal) this.#cause ??= news.problem;
      else this.#onFault(news.problem, "room closed");
    } else {
      this.#handover = news.handover;
    }
  }

  /** Also returns when the thread ends. */
  async #until(condition: () => boolean, timeoutMs: number): Promise<void> {
    let check = () => {};
    const met = new Promise<void>((resolve) => {
      check = () => (this.#hasEnded || condition()) && resolve();
    });
    check();
    this.#changes.on("change", check);
    await settlesWithin(timeoutMs, met);
    this.#changes.off("change", check);
  }
}
