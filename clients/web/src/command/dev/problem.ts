import { fileURLToPath } from "node:url";
import { inspect, stripVTControlCharacters } from "node:util";

/** A fault of the rules, as Vite's error overlay takes it. */
export interface Problem {
  readonly message: string;
  /** Only the calls in the user's code. */
  readonly stack: string;
  /** The lines around a syntax error. */
  readonly frame: string;
}

const ownFolder = fileURLToPath(new URL("../..", import.meta.url));

function isUsersCall(line: string): boolean {
  return /^\s+at .*:\d+/.test(line) && !/node_modules|[( ]node:/.test(line) && !line.includes(ownFolder);
}

export function problemOf(cause: unknown, context?: string): Problem {
  const error: { message?: unknown; stack?: unknown; frame?: unknown } = Object(cause);
  const plain = (text: unknown) => (typeof text === "string" ? stripVTControlCharacters(text) : "");
  const message = plain(error.message) || inspect(cause);
  return {
    message: context ? `${context}: ${message}` : message,
    stack: plain(error.stack).split("\n").filter(isUsersCall).join("\n"),
    frame: plain(error.frame).trim(),
  };
}
