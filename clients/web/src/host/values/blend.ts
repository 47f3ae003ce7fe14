// Interpolates between two snapshots, as proto/model/values/blend.cpp does for clients.

import type { Quaternion } from "../../schema/game.js";

const fullTurn = 2 * Math.PI;
const negligibleChord = 1e-9;

const length = ({ x, y, z, w }: Quaternion) => Math.hypot(x, y, z, w);

function weightedSum(a: Quaternion, ofA: number, b: Quaternion, ofB: number): Quaternion {
  const sum = (name: keyof Quaternion) => a[name] * ofA + b[name] * ofB;
  return { x: sum("x"), y: sum("y"), z: sum("z"), w: sum("w") };
}

export function mix(from: number, to: number, share: number): number {
  return from + (to - from) * share;
}

export function mixAngles(from: number, to: number, share: number): number {
  return mix(from, to - fullTurn * Math.round((to - from) / fullTurn), share);
}

export function mixRotations(from: Quaternion, to: Quaternion, share: number): Quaternion {
  // q and -q are the same rotation, and the nearer of the two is reached the short way.
  const sign = from.x * to.x + from.y * to.y + from.z * to.z + from.w * to.w < 0 ? -1 : 1;
  const chord = length(weightedSum(from, 1, to, -sign));
  if (chord < negligibleChord) return from;

  const arc = 2 * Math.atan2(chord, length(weightedSum(from, 1, to, sign)));
  const sum = weightedSum(from, Math.sin(arc * (1 - share)), to, sign * Math.sin(arc * share));
  return weightedSum(sum, 1 / length(sum), sum, 0);
}
