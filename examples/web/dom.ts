export function find<T extends HTMLElement = HTMLElement>(selector: string): T {
  const element = document.querySelector<T>(selector);
  if (!element) throw new Error(`the page has no ${selector}`);
  return element;
}

export function create<Tag extends keyof HTMLElementTagNameMap>(tag: Tag, text = "") {
  const element = document.createElement(tag);
  element.textContent = text;
  return element;
}

/** Cheap enough for every frame: it touches the page only when the text differs. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

/** Whether the focused control has its own use for the key, which is then no command to the game. */
export function isForControl({ target, code }: KeyboardEvent): boolean {
  if (!(target instanceof HTMLInputElement)) return false;
  return target.type === "text" || (["range", "radio"].includes(target.type) && code.startsWith("Arrow"));
}
