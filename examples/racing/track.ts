import { Vector3 } from "three";

/** In metres, from the middle of the road to its edge. */
export const halfWidth = 8;

const steepestBank = 0.38;
const sky = new Vector3(0, 1, 0);

/** A cross-section of the road. Its three directions lean with the slope and the banking. */
export interface Road {
  middle: Vector3;
  forward: Vector3;
  right: Vector3;
  up: Vector3;
  /** In radians a metre, to the right. */
  curvature: number;
  /** How long a lap would be if the whole curve ran at the pace of this part. */
  metresPerLap: number;
}

function middleAt(laps: number): Vector3 {
  const angle = 2 * Math.PI * laps;
  const radius = 120 + 22 * Math.sin(2 * angle + 0.6) + 20 * Math.sin(3 * angle);
  const height = 12 + 7 * Math.sin(2 * angle - 0.8) + 3.5 * Math.sin(5 * angle);
  return new Vector3(radius * Math.cos(angle), height, radius * Math.sin(angle));
}

export function roadAt(laps: number): Road {
  const span = 0.002;
  const [behind, middle, ahead] = [middleAt(laps - span), middleAt(laps), middleAt(laps + span)];
  const metres = ahead.distanceTo(behind) / 2;
  const forward = ahead.clone().sub(behind).normalize();
  const level = forward.clone().cross(sky).normalize();
  const curvature = ahead.add(behind).addScaledVector(middle, -2).dot(level) / metres ** 2;
  const right = level.applyAxisAngle(forward, steepestBank * Math.tanh(45 * curvature));
  return { middle, forward, right, up: right.clone().cross(forward), curvature, metresPerLap: metres / span };
}

/** The point that lies `across` metres to the right of the middle, and `above` metres over the surface. */
export function pointOn({ middle, right, up }: Road, across: number, above = 0): Vector3 {
  return middle.clone().addScaledVector(right, across).addScaledVector(up, above);
}
