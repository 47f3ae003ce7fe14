/** Whether two values hold the same data. Arrays, bytes, maps, sets and plain objects are compared by content. */
export function isDeepEqual(a: unknown, b: unknown): boolean {
  if (Object.is(a, b)) return true;
  if (typeof a !== "object" || typeof b !== "object" || !a || !b) return false;
  const prototype = Object.getPrototypeOf(a);
  if (prototype !== Object.getPrototypeOf(b)) return false;

  if (Array.isArray(a) || a instanceof Uint8Array) {
    const items = b as ArrayLike<unknown>;
    return a.length === items.length && a.every((item, index) => isDeepEqual(item, items[index]));
  }
  // Order counts, since a list that is rendered from one would show it.
  if (a instanceof Map || a instanceof Set) return isDeepEqual([...a], [...(b as Iterable<unknown>)]);
  const isPlain = prototype === Object.prototype || prototype === null;
  return isPlain && isDeepEqual(Object.entries(a), Object.entries(b));
}
