import { find } from "../../web/dom.js";
import { cleanName } from "../../web/names.js";
import { recall, remember } from "../../web/storage.js";

const storageKey = "arena.name";

export const rememberedName = () => recall(storageKey) ?? "";

/** An empty name asks the server for a default one. */
export function watchName(onRename: (name: string) => void): void {
  const field = find<HTMLInputElement>("#name");
  field.value = rememberedName();
  field.addEventListener("change", () => {
    field.value = cleanName(field.value, field.maxLength);
    remember(storageKey, field.value);
    onRename(field.value);
  });
  // Hands the keys back to the game.
  field.addEventListener("keydown", ({ key, isComposing }) => {
    if ((key === "Enter" || key === "Escape") && !isComposing) field.blur();
  });
}
