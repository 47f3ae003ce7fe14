// What a window keeps over reloads. Another window is another player, so it shares none of this.

/** Browsers that block storage throw on any use of it. Values then last as long as the page. */
function withStorage<T>(use: (storage: Storage) => T): T | undefined {
  try {
    return use(sessionStorage);
  } catch {
    return undefined;
  }
}

export function recall(key: string): string | undefined {
  return withStorage((storage) => storage.getItem(key)) ?? undefined;
}

export function remember(key: string, value: string): void {
  withStorage((storage) => storage.setItem(key, value));
}

/** Gives a checkbox or a slider the value that it had before the reload. */
export function keepOverReloads(key: string, input: HTMLInputElement): void {
  const isCheckbox = input.type === "checkbox";
  const kept = recall(key);
  if (kept && isCheckbox) input.checked = kept === "true";
  else if (kept) input.value = kept;
  input.addEventListener("input", () => remember(key, isCheckbox ? `${input.checked}` : input.value));
}
