import { existsSync, realpathSync, statSync } from "node:fs";
import type { HostOptions } from "../host/options.js";
import { usageError } from "./failure.js";

/** The absolute path of the module that a command line names. */
export function findGame(path: string | undefined): string {
  if (!path || path.startsWith("-")) throw usageError("name the game's module first, such as src/game.ts");
  if (!existsSync(path) || !statSync(path).isFile()) throw usageError(`there is no file ${path}`);
  return realpathSync(path);
}

export function gameIn(module: { default?: unknown }): HostOptions {
  if (typeof module.default === "object" && module.default !== null) return module.default as HostOptions;
  throw new TypeError("the module must export its game: export default { game, schema, create }");
}
