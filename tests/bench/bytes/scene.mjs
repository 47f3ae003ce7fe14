// Turns a motion into what both encoders are given. A scene is `{ name, snapshots, viewRadius }`, where each
// snapshot lists every entity's `[x, y, heading]`, in centimetres and 256ths of a turn.
import { random } from "../smoothness/generated.mjs";

const intervalMs = 50;

/** Plays the track from `startMs`, and backwards on reaching an end, so that it never jumps. */
function samples(track, { durationMs }, startMs, count) {
  const placeAt = (index) => {
    const ms = durationMs - Math.abs(((startMs + index * intervalMs) % (2 * durationMs)) - durationMs);
    return [100 * track.x[ms], 100 * track.y[ms]];
  };
  let heading = 0;
  return Array.from({ length: count }, (_, index) => {
    const [[oldX, oldY], [x, y]] = [placeAt(index), placeAt(index + 1)];
    // An entity faces where it goes, and keeps its heading while it all but stands.
    if (Math.hypot(x - oldX, y - oldY) >= 0.5) {
      heading = Math.round((128 * Math.atan2(y - oldY, x - oldX)) / Math.PI) & 255;
    }
    return [Math.round(x) | 0, Math.round(y) | 0, heading];
  });
}

/** Copies of the motion's tracks, whose starts are spread evenly over its length. */
export function tiled(motion, seconds, entities = 100) {
  const count = (1000 * seconds) / intervalMs + 1;
  const copies = Array.from({ length: entities }, (_, i) => {
    const startMs = Math.floor((i * motion.durationMs) / entities);
    return samples(motion.tracks[i % motion.tracks.length], motion, startMs, count);
  });
  const snapshots = Array.from({ length: count }, (_, index) => copies.map((copy) => copy[index]));
  return { name: motion.name, snapshots, viewRadius: 0 };
}

export function resting({ snapshots }) {
  return { name: "at rest", snapshots: snapshots.map(() => snapshots[0]), viewRadius: 0 };
}

/** 1,000 copies that start all over a square of 200 m, of which a camera in the middle sees a part. */
export function viewed(motion, seconds) {
  const { snapshots } = tiled(motion, seconds, 1000);
  const next = random(1);
  const shifts = snapshots[0].map(([x, y]) => [x, y].map((cm) => Math.round(20_000 * (next() - 0.5)) - cm));
  const shifted = ([x, y, heading], i) => [x + shifts[i][0], y + shifts[i][1], heading];
  return { name: motion.name, snapshots: snapshots.map((all) => all.map(shifted)), viewRadius: 40 };
}
