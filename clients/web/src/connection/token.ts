import * as check from "../checks.js";

/** A JSON Web Token, or a function that gives a fresh one whenever it is needed. */
export type Token = string | (() => string | Promise<string>);

export async function resolveToken(token: Token | undefined): Promise<string> {
  return typeof token === "function"
    ? check.text(await token(), "what options.token gives")
    : check.text(token ?? "", "options.token");
}
