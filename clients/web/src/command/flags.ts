import process from "node:process";
import { parseArgs } from "node:util";
import { usageError } from "./failure.js";

/** A command line, most of which is meant for the server. As there, TICKWIRE_NAME stands in for `--name`. */
export class Flags {
  #words: readonly string[];

  constructor(words: readonly string[]) {
    this.#words = words;
  }

  /** All but the flags that were taken. */
  get words(): readonly string[] {
    return this.#words;
  }

  /** The flag's last value. An empty variable counts as unset. */
  get(name: string): string | undefined {
    const variable = `TICKWIRE_${name.toUpperCase().replaceAll("-", "_")}`;
    return this.#occurrences(name).at(-1)?.value ?? (process.env[variable] || undefined);
  }

  /** Like `get`, and keeps the flag from the server. */
  take(name: string): string | undefined {
    const value = this.get(name);
    const indexes = this.#occurrences(name).flatMap((occurrence) => occurrence.indexes);
    this.#words = this.#words.filter((_, index) => !indexes.includes(index));
    return value;
  }

  #occurrences(name: string): { value: string; indexes: number[] }[] {
    const options = { [name]: { type: "string" as const } };
    const { tokens } = parseArgs({ args: [...this.#words], options, strict: false, tokens: true });
    return tokens.flatMap((token) => {
      if (token.kind !== "option" || token.name !== name) return [];
      const { value, index, inlineValue } = token;
      if (value === undefined) throw usageError(`--${name} needs a value`);
      return { value, indexes: inlineValue ? [index] : [index, index + 1] };
    });
  }
}
