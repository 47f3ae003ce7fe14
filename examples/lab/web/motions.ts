import type { Vec2 } from "tickwire";
import type { Area } from "../../web/view.js";

export const field: Area = { left: -6, top: -4.5, right: 6, bottom: 4.5 };

/** The nearest place on the field. */
export function onField({ x, y }: Vec2): Vec2 {
  const within = (value: number, least: number, most: number) => Math.min(Math.max(value, least), most);
  return { x: within(x, field.left, field.right), y: within(y, field.top, field.bottom) };
}

export interface Situation {
  position: Vec2;
  velocity: Vec2;
  seconds: number;
  /** Where the user last pointed, on the field. */
  pointer: Vec2;
}

/** Gives the next frame's velocity, in metres a second. So one motion can take over from another anywhere. */
export type Motion = (situation: Situation) => Vec2;

function toward(target: Vec2, from: Vec2, perSecond: number): Vec2 {
  return { x: (target.x - from.x) * perSecond, y: (target.y - from.y) * perSecond };
}

const racing: Motion = ({ position, seconds }) => {
  const angle = 1.6 * seconds;
  return toward({ x: 5.6 * Math.sin(angle), y: 4.4 * Math.sin(2 * angle) }, position, 4);
};

const dartSpeed = 7;
const dartSeconds = 0.5;

function makeDarting(): Motion {
  let turnAt = 0;
  let held = { x: 0, y: 0 };
  return ({ position, seconds }) => {
    if (seconds < turnAt) return held;
    turnAt = seconds + dartSeconds * (0.4 + 0.6 * Math.random());
    const directions = Array.from({ length: 8 }, (_, eighth) => ({
      x: dartSpeed * Math.cos((eighth * Math.PI) / 4),
      y: dartSpeed * Math.sin((eighth * Math.PI) / 4),
    })).filter(
      ({ x, y }) =>
        Math.abs(position.x + x * dartSeconds) < field.right - 0.5 &&
        Math.abs(position.y + y * dartSeconds) < field.bottom - 0.5,
    );
    // One more choice than there are directions: to stand still.
    held = directions[Math.floor(Math.random() * (directions.length + 1))] ?? { x: 0, y: 0 };
    return held;
  };
}

const following: Motion = ({ position, velocity, pointer }) => {
  const wanted = toward(pointer, position, 8);
  return { x: (velocity.x + wanted.x) / 2, y: (velocity.y + wanted.y) / 2 };
};

export const motions = { Racing: racing, Darting: makeDarting(), "Follow my pointer": following };
