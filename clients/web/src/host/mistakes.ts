// Rules that do nothing, because they are misspelt, or named as another library would want them.

import type { Rules } from "../rules/rules.js";

const ruleNames = [
  "admit",
  "join",
  "leave",
  "applyInput",
  "handleEvent",
  "handleRequest",
  "handleTimer",
  "tick",
  "canSee",
  "loadPhysics",
  "savePhysics",
  "restorePhysics",
  "save",
  "restore",
  "dispose",
] as const satisfies readonly (keyof Rules)[];

/** Without case, underscores, and a prefix that only says "call this when". */
const stemOf = (name: string) =>
  name
    .toLowerCase()
    .replaceAll("_", "")
    .replace(/^(on|handle|apply)/, "");

const ruleByStem = new Map<string, keyof Rules>([
  ...ruleNames.map((name) => [stemOf(name), name] as const),
  ["auth", "admit"],
  ["message", "handleEvent"],
  ["update", "tick"],
]);

/** Two neighbouring letters are swapped, or one letter is wrong, missing or extra. */
function isTypoOf(rule: string, name: string): boolean {
  const [meant, typed] = [[...rule], [...name]];
  while (meant.length > 0 && meant[0] === typed[0]) for (const letters of [meant, typed]) letters.shift();
  while (meant.length > 0 && meant.at(-1) === typed.at(-1))
    for (const letters of [meant, typed]) letters.pop();
  if (meant.length === 2) return meant.reverse().join() === typed.join();
  // One letter turns a short name into another word, as "tick" into "kick".
  return rule.length > 5 && meant.length <= 1 && typed.length <= 1;
}

function keysOf(object: object | null): string[] {
  if (object === null || object === Object.prototype) return [];
  return [...Object.getOwnPropertyNames(object), ...keysOf(Object.getPrototypeOf(object))];
}

/** A warning for each method whose name resembles a rule that is missing. The method may be a mere helper. */
export function misnamedRules(rules: Rules): string[] {
  return keysOf(rules).flatMap((key) => {
    const meant = ruleByStem.get(stemOf(key)) ?? ruleNames.find((rule) => isTypoOf(rule, key));
    if (!meant || meant in rules || typeof Reflect.get(rules, key) !== "function") return [];
    return [`"${key}" is not a rule, so Tickwire never calls it: name it "${meant}"`];
  });
}
