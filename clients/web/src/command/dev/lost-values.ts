import type { Rules } from "../../rules/rules.js";

type Plain = Record<string, unknown>;

function isPlain(value: unknown): value is Plain {
  return Boolean(value) && Object.getPrototypeOf(value) === Object.prototype;
}

/**
 * After a slip such as `scores = saved.scroes`, the next save would wipe the only copy of the scores. So a property
 * that `save` has returned as undefined ever since `restore` is saved with the value that `restore` was given.
 */
export function keepLostValues(rules: Rules, onLoss: (key: string) => void): Rules {
  const { save, restore } = Object(rules) as Rules;
  if (!save || !restore || Object.isFrozen(rules)) return rules;
  let kept: [string, unknown][] = [];
  return Object.assign(rules, {
    restore(saved, players) {
      kept = isPlain(saved) ? Object.entries(saved).filter(([, value]) => value !== undefined) : [];
      return restore.call(rules, saved, players);
    },
    save() {
      const value = save.call(rules);
      kept = kept.filter(([key]) => isPlain(value) && key in value && value[key] === undefined);
      for (const [key] of kept) onLoss(key);
      return kept.length > 0 ? { ...(value as Plain), ...Object.fromEntries(kept) } : value;
    },
  } satisfies Rules);
}
