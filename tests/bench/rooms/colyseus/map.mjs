// The geometry of examples/arena/map.cpp, on plain numbers so that it makes no garbage.

export const width = 40;
export const height = 24;
export const radius = 0.5;

const box = ([x, y, w, h]) => ({ left: x - w / 2, right: x + w / 2, top: y - h / 2, bottom: y + h / 2 });
const point = ([x, y]) => ({ x, y });

// biome-ignore format: a table
export const walls = [
  [20, 12, 3, 3], [9, 6, 6, 1], [31, 6, 6, 1], [9, 18, 6, 1], [31, 18, 6, 1],
  [13, 12, 1, 4], [27, 12, 1, 4], [20, 3.5, 1, 3], [20, 20.5, 1, 3],
].map(box);
// biome-ignore format: a table
export const spawnPoints = [[4, 12], [36, 12], [20, 8], [20, 16], [4, 3], [36, 21], [36, 3], [4, 21]].map(point);
// biome-ignore format: a table
export const pickupPoints = [[16, 12], [24, 12], [9, 21.5], [31, 2.5]].map(point);

const clamp = (value, low, high) => Math.min(Math.max(value, low), high);

/** Several times as fast as Math.hypot. */
export const length = (x, y) => Math.sqrt(x * x + y * y);

/** Puts a fighter at the nearest place to (x, y) where it touches no wall and is inside the field. */
export function placeClear(fighter, x, y) {
  for (const wall of walls) {
    const dx = x - clamp(x, wall.left, wall.right);
    const dy = y - clamp(y, wall.top, wall.bottom);
    const gap = length(dx, dy);
    if (gap === 0 || gap >= radius) continue;
    x += dx * (radius / gap - 1);
    y += dy * (radius / gap - 1);
  }
  fighter.x = clamp(x, radius, width - radius);
  fighter.y = clamp(y, radius, height - radius);
}

/** How far a ray gets before it meets a wall or the edge of the field. */
export function reachOf(x, y, dx, dy) {
  let reach = Math.min(Math.max(-x / dx, (width - x) / dx), Math.max(-y / dy, (height - y) / dy));
  for (const wall of walls) {
    const toLeft = (wall.left - x) / dx;
    const toRight = (wall.right - x) / dx;
    const toTop = (wall.top - y) / dy;
    const toBottom = (wall.bottom - y) / dy;
    const entry = Math.max(Math.min(toLeft, toRight), Math.min(toTop, toBottom), 0);
    const exit = Math.min(Math.max(toLeft, toRight), Math.max(toTop, toBottom));
    if (entry <= exit && entry < reach) reach = entry;
  }
  return reach;
}

/** How far a ray from the origin goes before it meets a fighter at (x, y). */
export function distanceToFighter(x, y, dx, dy) {
  const along = x * dx + y * dy;
  const halfChord = Math.sqrt(radius * radius - (x * x + y * y - along * along));
  return along + halfChord >= 0 ? Math.max(along - halfChord, 0) : Infinity;
}
