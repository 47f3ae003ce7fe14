// Figures from contenders that have taken turns for some rounds.
import { rounded } from "./command.mjs";

/** Of an even number of rounds, the mean of the middle two. */
export function medianRound(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

/**
 * Divides within each round, since a machine's speed drifts. Gives the median as `name`, and the spread under `name`
 * with each suffix. All three are null if either contender was left out.
 */
export function ratio(name, dividends, divisors, [least, most] = ["_least", "_most"]) {
  const ratios = divisors && dividends?.map((dividend, round) => dividend / divisors[round]);
  const figure = (pick) => (ratios ? rounded(pick(ratios)) : null);
  return {
    [name]: figure(medianRound),
    [name + least]: figure((all) => Math.min(...all)),
    [name + most]: figure((all) => Math.max(...all)),
  };
}
