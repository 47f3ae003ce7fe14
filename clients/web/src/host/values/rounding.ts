// Gives a predicted entity the numbers that clients will decode, so that both sides step from the same bits. The
// arithmetic is that of proto/codec/quantize.cpp, operation for operation.

import type { Quaternion } from "../../schema/game.js";
import type { Members } from "../../schema/record.js";
import { componentsOf, isBlob, keyOf, type Property, typeOf } from "../../schema/schema.js";

/** How many times finer than declared a predicted kind's numbers are sent. */
const refinement = 64;
/** Normalizing can move a rounded quaternion nearer to other steps. It has settled after so many rounds. */
const quaternionRoundings = 4;
const fullTurn = 2 * Math.PI;

/** Takes a fit value, and returns it rounded. A vector or a struct is changed in place. */
type Rounder<Value = never> = (value: Value) => unknown;

const clamp = (value: number, min: number, max: number) => Math.min(Math.max(value, min), max);
const wrapAngle = (radians: number) => radians - fullTurn * Math.floor(radians / fullTurn + 0.5);

/** As C++'s `llround`: halves go away from zero, and there is no negative zero. */
function wholeSteps(steps: number): number {
  const magnitude = Math.round(Math.min(Math.abs(steps), Number.MAX_SAFE_INTEGER));
  return steps < 0 ? 0 - magnitude : magnitude;
}

function numberRounder({ min, max }: Property, stepsPerUnit: number): (value: number) => number {
  return (value) => clamp(wholeSteps(clamp(value, min, max) * stepsPerUnit) / stepsPerUnit, min, max);
}

function angleRounder({ precision }: Property): Rounder<number> {
  const turn = wholeSteps(fullTurn / precision);
  const stepsPerUnit = turn / fullTurn;
  return (value) =>
    wrapAngle((((wholeSteps(wrapAngle(value) * stepsPerUnit) % turn) + turn) % turn) / stepsPerUnit);
}

export function normalize(rotation: Quaternion): void {
  const { x, y, z, w } = rotation;
  const norm = Math.sqrt(x * x + y * y + z * z + w * w);
  const unit = norm > 0 ? { x: x / norm, y: y / norm, z: z / norm, w: w / norm } : { x: 0, y: 0, z: 0, w: 1 };
  Object.assign(rotation, unit);
}

/** A constant that the rules have assigned may be frozen, and is then replaced by a copy. */
function membersRounder(members: readonly (readonly [key: string, round: Rounder])[]) {
  return (value: Members): Members => {
    const rounded = Object.isFrozen(value) ? { ...value } : value;
    for (const [key, round] of members) rounded[key] = round(rounded[key] as never);
    return rounded;
  };
}

/** Undefined if the type has no precision and no range, or is a blob. */
export function propertyRounder(property: Property, roundings = quaternionRoundings): Rounder | undefined {
  if (isBlob(property)) return undefined;
  const real = numberRounder(property, 1 / property.precision);
  const vector = membersRounder(componentsOf(property).map((key) => [key, real]));
  switch (typeOf(property)) {
    case "scalar":
      return real;
    case "vec2":
    case "vec3":
      return vector;
    case "quaternion":
      return (value: Members) => {
        let rounded = value;
        for (let left = roundings; left > 0; left--) {
          rounded = vector(rounded);
          normalize(rounded as unknown as Quaternion);
        }
        return rounded;
      };
    case "angle":
      return angleRounder(property);
    case "integer":
      return numberRounder(property, 1);
    case "struct":
      return rounderOf(property.fields ?? [], true);
    default:
      return undefined;
  }
}

/** Rounds an entity or a struct whose properties have been `refined`. */
export function rounderOf(properties: readonly Property[], isStruct = false): Rounder<Members> {
  return membersRounder(
    properties.flatMap((property) => {
      const round = propertyRounder(property);
      return round ? [[keyOf(property, isStruct), round] as const] : [];
    }),
  );
}

/** A predicted kind's properties, with the precision at which they are sent. */
export function refined(properties: readonly Property[]): Property[] {
  return properties.map((property) =>
    property.shape === "struct"
      ? { ...property, fields: refined(property.fields ?? []) }
      : { ...property, precision: property.precision / refinement },
  );
}
