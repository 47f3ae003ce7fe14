// What the benchmarks' command lines share.
import { parseArgs } from "node:util";

/** Rows of like objects, as a Markdown table with text to the left and numbers to the right. */
function table(rows) {
  if (rows.length === 0) return "";
  const columns = Object.keys(rows[0]).map((key) => {
    const isNumeric = typeof rows[0][key] === "number";
    const decimals = rows.every((row) => Number.isInteger(row[key])) ? 0 : 2;
    const cell = (value) => (typeof value === "number" ? value.toFixed(decimals) : (value ?? ""));
    const cells = [key, ...rows.map((row) => cell(row[key]))];
    const width = Math.max(...cells.map((cell) => cell.length));
    const [title, ...body] = cells.map((cell) => (isNumeric ? cell.padStart(width) : cell.padEnd(width)));
    return [title, (isNumeric ? ":" : "").padStart(width, "-"), ...body];
  });
  return columns[0].map((_, line) => `| ${columns.map((column) => column[line]).join(" | ")} |`).join("\n");
}

export function wholeNumber(flags, name, least) {
  const value = Number(flags[name]);
  if (Number.isInteger(value) && value >= least) return value;
  throw new Error(`--${name} must be a whole number from ${least} up, not "${flags[name]}"`);
}

/** Those of the `known` names that `--only` lists, or else all. */
export function chosenNames(flags, known) {
  const chosen = flags.only?.split(",") ?? known;
  if (chosen.every((name) => known.includes(name))) return [...new Set(chosen)];
  throw new Error(`--only must be some of these, with commas between: ${known.join(", ")}`);
}

export function rounded(value) {
  return Number(value.toFixed(2));
}

export const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

function text(result) {
  if (Array.isArray(result)) return table(result);
  const { rows, ...figures } = result;
  const lines = Object.entries(figures).map(([name, value]) =>
    Array.isArray(value) ? `${table(value)}\n` : `${name}: ${value ?? "not measured"}`,
  );
  return [table(rows), "", ...lines].join("\n");
}

/**
 * Prints what `measure(flags)` gives, as a table or as JSON: either rows, or an object with `rows` and overall
 * figures, which may be rows too. `options` are those of `parseArgs`.
 */
export async function runBenchmark(options, measure) {
  const known = { ...options, json: { type: "boolean" }, "no-rivals": { type: "boolean" } };
  try {
    const flags = parseArgs({ options: known }).values;
    const result = await measure(flags);
    console.log(flags.json ? JSON.stringify(result) : text(result));
  } catch (error) {
    console.error(`error: ${error.message}`);
    if (String(error.code).startsWith("ERR_PARSE_ARGS"))
      console.error(`flags: --${Object.keys(known).join(" --")}`);
    process.exitCode = 1;
  }
}
