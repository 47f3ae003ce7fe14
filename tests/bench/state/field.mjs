// The game that every contender runs. game.cpp has the same rules in C++.
//
// Monsters and the players' heroes patrol squares, among tiles that never move. Each has a number, which decides
// where it is. A room's name is MONSTERS-TILES-SERIAL.
//
// It comes in four forms: `idle` has no tick, `still` has a tick that moves nothing, `open` shows everything to
// everyone, and `sight` shows a player only the monsters in the hero's line of sight.

export const tickRate = 60;
export const sightMetres = 14;
const fieldMetres = 40;
const tilesPerRow = 250;

export const roomName = ({ monsters, tiles }, serial) => `${monsters}-${tiles}-${serial}`;

export function countsIn(name) {
  const [monsters, tiles] = name.split("-").map(Number);
  return { monsters, tiles };
}

export const tilePlace = (number) => ({ x: number % tilesPerRow, y: Math.floor(number / tilesPerRow) });

/** Heroes are numbered after the monsters. */
export function patrolOf(number) {
  return {
    left: (number * 7.31) % fieldMetres,
    bottom: (number * 11.77) % fieldMetres,
    side: 2 + (number % 5),
    metresPerFrame: (2 + (number % 7) / 3) / tickRate,
  };
}

/** Writes into `place`, so that a tick allocates nothing. */
export function walk({ left, bottom, side, metresPerFrame }, frame, place) {
  const metres = (frame * metresPerFrame) % (4 * side);
  const along = (start) => Math.min(Math.max(metres - start * side, 0), side);
  place.x = left + along(0) - along(2);
  place.y = bottom + along(1) - along(3);
  return place;
}

/** A pillar of 2 by 2 m stands every 8 m. */
const isPillar = (x, y) => x % 8 >= 6 && y % 8 >= 6;

/** Looks for a pillar at every half metre of the line. */
export function isInSight(from, to) {
  const dx = to.x - from.x;
  const dy = to.y - from.y;
  const distance = Math.sqrt(dx * dx + dy * dy);
  if (distance > sightMetres) return false;
  for (let metres = 0.5; metres < distance; metres += 0.5) {
    if (isPillar(from.x + (dx * metres) / distance, from.y + (dy * metres) / distance)) return false;
  }
  return true;
}
