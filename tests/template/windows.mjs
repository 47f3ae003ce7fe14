// What a player does and sees in the template's page.
import { pathOf, Tab } from "../browser/browser.mjs";

/** Resolves once the player's own puck is drawn. */
export async function openWindow(test, browser, url, options) {
  const tab = await Tab.open(test, browser, url, options);
  await tab.label(/^You$/);
  return tab;
}

/** Looks in every frame, where a locator would wait up to half a second between looks. */
export const shows = (tab, text) =>
  tab.page.waitForFunction((wanted) => document.body.textContent.includes(wanted), text);

/** Waits for the puck with this label to be drawn some way further down than it was. */
export function movesDown(tab, label) {
  return tab.record((frames) => {
    // Not from the first frame alone: the puck may be about to fall off, and start again higher up.
    let top = Number.POSITIVE_INFINITY;
    return pathOf(label, frames).some(({ y }) => {
      top = Math.min(top, y);
      return y > top + 10;
    });
  });
}

/** The first player, who is Coral, holds a key until the second sees the puck move. */
export async function seeMovement(first, second) {
  await first.page.keyboard.down("ArrowDown");
  await movesDown(second, "Coral");
  await first.page.keyboard.up("ArrowDown");
}

/** A statement for `tick`, by which the server gives everyone the score `mark`, and a page's prediction sets the title. */
export const marker = (mark) =>
  `if (world.isPredicting) document.title = "${mark}"; else for (const puck of pucks()) puck.score = ${mark};`;

export const predictsWith = (tab, mark) =>
  tab.page.waitForFunction((title) => document.title === title, String(mark));
