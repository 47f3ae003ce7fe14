import { find } from "../../web/dom.js";

const storageKey = "tickwire.arena.name";

/** Browsers that block storage throw on any use of it. The name then lasts as long as the page. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(localStorage);
  } catch {
    return undefined;
  }
}

export function rememberedName(): string {
  return withStorage((storage) => storage.getItem(storageKey)) ?? "";
}

export function watchName(onRename: (name: string) => void): void {
  const field = find<HTMLInputElement>("#name");
  field.value = rememberedName();
  field.addEventListener("change", () => {
    const name = field.value.trim();
    withStorage((storage) => storage.setItem(storageKey, name));
    if (name) onRename(name);
  });
  // Hands the keys back to the game.
  field.addEventListener("keydown", ({ key, isComposing }) => {
    if ((key === "Enter" || key === "Escape") && !isComposing) field.blur();
  });
}
