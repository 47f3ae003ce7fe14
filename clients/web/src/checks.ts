// Checks of what callers hand in, for those whom no compiler stops. `what` names the value in the error.

export function describe(value: unknown): string {
  if (typeof value === "string") return JSON.stringify(value);
  if (Array.isArray(value)) return "an array";
  if (typeof value === "function") return "a function";
  if (value instanceof Promise) return "a promise";
  return typeof value === "object" && value !== null ? "an object" : String(value);
}

export function expect(holds: boolean, what: string, expected: string, value: unknown): asserts holds {
  if (!holds) throw new TypeError(`${what} must be ${expected}, not ${describe(value)}`);
}

export function finite(value: unknown, what: string): number {
  expect(typeof value === "number" && Number.isFinite(value), what, "a finite number", value);
  return value as number;
}

export function text(value: unknown, what: string): string {
  expect(typeof value === "string", what, "a string", value);
  return value;
}

export function boolean(value: unknown, what: string): boolean {
  expect(typeof value === "boolean", what, "true or false", value);
  return value;
}

export function object(value: unknown, what: string): Record<string, unknown> {
  expect(typeof value === "object" && value !== null, what, "an object", value);
  return value as Record<string, unknown>;
}

/** Catches a misspelt key, which would otherwise do nothing. */
export function onlyKeys(value: unknown, known: readonly string[], what: string): void {
  const unknown = Object.keys(object(value, what)).find((key) => !known.includes(key));
  if (unknown !== undefined) {
    throw new TypeError(`${what} has no "${unknown}"; it has ${known.join(", ") || "no properties"}`);
  }
}

export function optional(value: unknown, what: string): number | undefined {
  return value === undefined ? undefined : finite(value, what);
}

export function durationMs(value: unknown, max: number, what: string): number | undefined {
  const ms = optional(value, what);
  expect(ms === undefined || (ms >= 0 && ms <= max), what, `from 0 to ${max}`, value);
  return ms;
}

export function whole(value: unknown, what: string): number {
  expect(Number.isSafeInteger(value) && (value as number) >= 0, what, "a whole number from 0 up", value);
  return value as number;
}

export function oneOf<T extends string>(value: unknown, choices: readonly T[], what: string): T {
  if (!choices.includes(value as T)) expect(false, what, `one of ${choices.join(", ")}`, value);
  return value as T;
}
