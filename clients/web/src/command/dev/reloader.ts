import type { ThreadSettings } from "./messages.js";
import { Overlay } from "./overlay.js";
import type { Problem } from "./problem.js";
import { Revision } from "./revision.js";
import { type Outcome, type SwapListener, Swapper } from "./swapper.js";
import type { ViteServer } from "./vite.js";

/** Vite's watcher drops a file's changes for 50 ms after it has reported one, so the files are read later than that. */
const settleMs = 70;

const outcomes: Record<Outcome, string> = {
  "old rules go on": "The new rules have failed, and the old rules go on",
  "no rules run": "The rules have failed, and nobody can play until they are mended",
  "room closed": "The rules have failed, and the room has closed",
  "rooms paused": "The rules are stuck, and all rooms are paused",
};

/** Swaps the rules in when a file that they import changes, and tells the terminal and the pages what came of it. */
export class Reloader implements SwapListener {
  readonly #swapper: Swapper;
  readonly #overlay = new Overlay();
  /** The pages get these once the new rules run, so that they predict with the rules that the server has. */
  readonly #changedFiles = new Set<string>();
  #environments: ViteServer["environments"] | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #savedAt: number | undefined;
  #hasHosted = false;
  #swap: Promise<void> = Promise.resolve();

  constructor(settings: ThreadSettings) {
    this.#swapper = new Swapper(settings, this);
  }

  /** For Vite. */
  get plugins(): object[] {
    const watcher = {
      name: "tickwire:rules",
      // Vite makes a new server whenever its configuration changes.
      configureServer: ({ environments, httpServer, middlewares }: ViteServer) => {
        // A page that loaded before the game is hosted would be refused.
        middlewares.use((_request, _response, next) =>
          this.#hasHosted ? next() : void this.#swap.then(() => next()),
        );
        this.#overlay.attach(environments.client.hot);
        httpServer.once("listening", () => {
          this.#environments = environments;
          this.#swapIn();
        });
      },
      // An empty list holds the pages' update back.
      hotUpdate: ({ type, file }: { type: string; file: string }) =>
        this.#handleChange(file, type) ? [] : undefined,
    };
    return [watcher, this.#overlay.plugin];
  }

  /** Resolves once the latest rules run, or have failed. */
  settled(): Promise<void> {
    return this.#swap;
  }

  close(): Promise<void> {
    return this.#swapper.close();
  }

  handleSwap(closedRooms: readonly string[]): void {
    if (this.#savedAt !== undefined)
      console.error(`Swapped the rules in ${Math.round(performance.now() - this.#savedAt)} ms`);
    const werePagesRefused = !this.#hasHosted && this.#overlay.isShown;
    this.#hasHosted = true;
    this.#overlay.show(undefined);
    if (closedRooms.length > 0) {
      console.error(
        `The old rules had no save(), so these rooms have closed, and lost their entities and their players' seats: ${closedRooms.join(", ")}.\n` +
          "To keep both, add save() {} to what create returns. If the rules have variables of their own, return those, and take them back in restore(saved).",
      );
    }
    if (werePagesRefused || closedRooms.length > 0)
      this.#environments?.client.hot.send({ type: "full-reload" });
    // Newer rules are on their way, and may not load.
    if (this.#timer || !this.#swapper.isUpToDate) return;
    this.#savedAt = undefined;
    this.#updatePages();
  }

  handleProblem(problem: Problem, outcome: Outcome): void {
    const message = `${outcomes[outcome]}:\n${problem.message}`;
    console.error([message, problem.frame, problem.stack].filter(Boolean).join("\n"));
    this.#overlay.show({ ...problem, message });
  }

  /** Returns whether the rules import the file. */
  #handleChange(file: string, type: string): boolean {
    const modules = this.#environments?.ssr.moduleGraph;
    const isImported = Boolean(modules?.getModulesByFile(file)?.size);
    const mayBeMissed = type === "create" && this.#overlay.isShown;
    if (!isImported && !mayBeMissed) return false;

    // An import may now lead to another file.
    if (type !== "update") modules?.invalidateAll();
    if (isImported) this.#changedFiles.add(file);
    this.#savedAt = performance.now();
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.#swapIn(), settleMs);
    return isImported;
  }

  #swapIn(): void {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (!this.#environments) return;
    const { client, ssr } = this.#environments;
    for (const file of this.#changedFiles)
      for (const each of [client, ssr]) each.moduleGraph.onFileChange(file);
    this.#swap = this.#swapper.swapIn(new Revision(ssr));
  }

  #updatePages(): void {
    const client = this.#environments?.client;
    for (const file of this.#changedFiles) {
      for (const module of client?.moduleGraph.getModulesByFile(file) ?? [])
        void client?.reloadModule(module);
    }
    this.#changedFiles.clear();
  }
}
