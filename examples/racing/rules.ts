// What the host and the page share: the schema, and the step that the host applies and the page predicts.

import { MathUtils, Matrix4, Quaternion } from "three";
import type { Avatar, Described, Description, Step } from "tickwire";
import { halfWidth, pointOn, roadAt } from "./track.js";

const pedal = { type: "scalar", min: -1, max: 1 } as const;

export const schema = {
  entities: {
    car: {
      position: "vec3",
      rotation: "quaternion",
      hue: "integer",
      // The car's place relative to the road. Only its driver needs these, for prediction.
      laps: { type: "scalar", precision: 1e-5, ownerOnly: true },
      across: { type: "scalar", ownerOnly: true },
      heading: { type: "angle", ownerOnly: true },
      speed: { type: "scalar", ownerOnly: true },
    },
  },
  input: { throttle: pedal, steer: pedal },
} satisfies Description;

export type Racing = Described<typeof schema>;
export type Car = Avatar<Racing>;

// In metres, seconds and radians.
const engine = 17;
const brakes = 30;
const friction = 3;
const drag = 0.007;
const gravity = 9.8;
const turnRate = 1.4;
const fullLockSpeed = 10;
const widestHeading = 1;
const reach = halfWidth - 1.2;

/** Works out the position and the rotation, which everyone is sent. */
export function putOnRoad(car: Car): void {
  const road = roadAt(car.laps);
  const axes = new Matrix4().makeBasis(road.right, road.up, road.forward.clone().negate());
  const turn = new Quaternion().setFromAxisAngle(road.up, -car.heading);
  car.position = pointOn(road, car.across);
  car.rotation = turn.multiply(new Quaternion().setFromRotationMatrix(axes));
}

export const drive: Step<Racing> = (car, { throttle, steer }, { seconds }) => {
  const road = roadAt(car.laps);
  const push = throttle * (throttle > 0 ? engine : brakes) - gravity * road.forward.y;
  car.speed = Math.max(0, car.speed + (push - friction - drag * car.speed ** 2) * seconds);

  const metres = car.speed * seconds;
  const ahead = (metres * Math.cos(car.heading)) / (1 - road.curvature * car.across);
  const turn = steer * turnRate * Math.min(1, car.speed / fullLockSpeed) * seconds;
  car.laps += ahead / road.metresPerLap;
  car.across += metres * Math.sin(car.heading);
  car.heading = MathUtils.clamp(car.heading + turn - road.curvature * ahead, -widestHeading, widestHeading);

  if (Math.abs(car.across) > reach) {
    // The barrier turns the car along the road, and slows it.
    car.across = Math.sign(car.across) * reach;
    car.heading *= 0.8;
    car.speed *= 0.99;
  }
  putOnRoad(car);
};
