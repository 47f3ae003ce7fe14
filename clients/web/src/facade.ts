/**
 * What users get in place of an object with state of its own, so that they can keep it in any framework's store.
 *
 * Stores wrap objects in proxies, copy them or freeze them, and each of these breaks a class with private fields. A facade
 * has no state to break: its members forward to `target`, whatever `this` is. Most stores leave it as it is, since it is
 * no plain object, and has a `tag`.
 */
export function facadeOf<T extends object>(target: T, tag: string): T {
  const members = Object.getPrototypeOf(target);
  const prototype = Object.create(members, {
    [Symbol.toStringTag]: { value: tag },
    [Symbol.for("nodejs.util.inspect.custom")]: { value: () => target },
  });
  const facade = Object.create(prototype);
  const forward = (key: string) => ({
    get: () => target[key as keyof T],
    set: (value: unknown) => void Object.assign(target, { [key]: value }),
    configurable: true,
  });
  for (const [key, { value }] of Object.entries(Object.getOwnPropertyDescriptors(members))) {
    if (!value) Object.defineProperty(prototype, key, forward(key));
    else if (key !== "constructor") prototype[key] = value.bind(target);
  }
  for (const key in target) Object.defineProperty(facade, key, { ...forward(key), enumerable: true });
  return facade;
}
