// Plays the arena in a Tab, knowing only what the page draws.
import { pathOf } from "./browser.mjs";

export async function ownName(tab) {
  return (await tab.label(/ \(you\)$/)).replace(" (you)", "");
}

/** Holds a key in one tab, and gives the frames that a tab drew meanwhile. */
export async function hold(key, player, observer = player) {
  await player.page.keyboard.down(key);
  const frames = await observer.record(({ length }) => length >= 40);
  await player.page.keyboard.up(key);
  return frames;
}

/** Whether a path ends with a second of standing still. */
function hasStopped(path) {
  const last = path.at(-1);
  const since = path.findLastIndex(({ x, y }) => x !== last.x || y !== last.y) + 1;
  return path.length - since > 10 && last.timeMs - path[since].timeMs > 1000;
}

/** Holds two keys until the fighter has slid along the walls into a corner, and gives its path. */
export async function runIntoCorner(tab, keys) {
  const label = `${await ownName(tab)} (you)`;
  for (const key of keys) await tab.page.keyboard.down(key);
  const frames = await tab.record((drawn) => hasStopped(pathOf(label, drawn)));
  for (const key of keys) await tab.page.keyboard.up(key);
  return pathOf(label, frames);
}

/** Does something with the panels, which a small window keeps behind a button. */
export async function inMenu({ page }, act) {
  const button = page.getByRole("button", { name: "Menu" });
  await button.click();
  await act(page);
  await button.click();
}
