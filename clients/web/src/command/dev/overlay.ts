// Shows a problem of the rules on the page, in Vite's error overlay.

import type { Problem } from "./problem.js";
import type { Environment } from "./vite.js";

const event = "tickwire:problem";
const scriptPath = "/@tickwire/overlay.js";

// Not through Vite's own message for errors, after which the next update may reload the page.
const script = `
let overlay;
import.meta.hot.on("${event}", ({ problem }) => {
  overlay?.close();
  overlay = problem && document.body.appendChild(new (customElements.get("vite-error-overlay"))(problem));
});
import.meta.hot.send("${event}");
`;

export class Overlay {
  /** For Vite. It adds our script to each page. */
  readonly plugin = {
    name: "tickwire:overlay",
    resolveId: (id: string) => (id === scriptPath ? id : undefined),
    load: (id: string) => (id === scriptPath ? script : undefined),
    transformIndexHtml: {
      order: "pre",
      handler: () => [{ tag: "script", attrs: { type: "module", src: scriptPath }, injectTo: "head" }],
    },
  };
  #pages: Environment["hot"] | undefined;
  #problem: Problem | undefined;

  get isShown(): boolean {
    return this.#problem !== undefined;
  }

  attach(pages: Environment["hot"]): void {
    this.#pages = pages;
    pages.on(event, (_, page) => page.send(event, { problem: this.#problem }));
  }

  /** Undefined hides it. */
  show(problem: Problem | undefined): void {
    this.#problem = problem;
    this.#pages?.send(event, { problem });
  }
}
