import type { Game, Scene } from "tickwire";
import { create } from "./dom.js";

export interface Notice {
  title: string;
  detail: string;
  /** Something to type in a terminal that would help. */
  command?: string;
  /** Somewhere else to go, where joining again may not help. */
  link?: { text: string; href: string };
}

const retryMs = 1000;
const answerMs = 5000;

/** A reload while the server is down would leave the player on the browser's error page. */
async function reloadOnceServed(onWait: () => void): Promise<void> {
  for (;;) {
    const signal = AbortSignal.timeout(answerMs);
    const response = await fetch(location.href, { cache: "no-store", signal }).catch(() => undefined);
    if (response?.ok) return location.reload();
    onWait();
    await new Promise((resolve) => setTimeout(resolve, retryMs));
  }
}

/** Says why the page has stopped. Not modal, so that the links to other pages still work. */
export function showNotice({ title, detail, command, link }: Notice): void {
  const retry = create("button", "Join again");
  const explanation = create("p", detail);
  retry.addEventListener("click", () => {
    retry.disabled = true;
    reloadOnceServed(() => {
      explanation.textContent = "The server cannot be reached. You will join as soon as it is back.";
    });
  });

  const dialog = create("dialog");
  dialog.setAttribute("role", "alertdialog");
  dialog.setAttribute("aria-label", title);
  dialog.append(create("h2", title), explanation);
  if (command) dialog.append(create("pre", command));
  dialog.append(retry);
  if (link) dialog.append(Object.assign(create("a", link.text), { href: link.href }));
  document.body.append(dialog);
  dialog.show();
}

/** Call with every scene. If the room has just lost its server, it says so. */
export function showRollback<G extends Game>({ rolledBack, restarted }: Scene<G>): void {
  if (!rolledBack && !restarted) return;
  const outcome = restarted ? "The game has started afresh." : "The game has gone back a moment.";
  showSetback(`The server was interrupted. ${outcome}`);
}

/** Shows a line that fades away, in place of any earlier one. */
export function showSetback(text: string): void {
  const line = create("p", text);
  line.className = "setback";
  line.setAttribute("role", "alert");
  line.addEventListener("animationend", () => line.remove());
  document.querySelector(".setback")?.remove();
  document.body.append(line);
}
