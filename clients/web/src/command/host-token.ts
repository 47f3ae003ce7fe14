import { Buffer } from "node:buffer";
import { createHmac } from "node:crypto";
import { readFileSync } from "node:fs";
import { usageError } from "./failure.js";
import type { Flags } from "./flags.js";

/** The token never leaves the command, and must serve for each reconnection. */
const lifeSeconds = 10 * 365 * 24 * 60 * 60;

/** What `--NAME` or `--NAME-file` gives, read as the server reads it. */
export function secretIn(flags: Flags, name: "secret" | "host-secret"): string | Buffer | undefined {
  const file = flags.get(`${name}-file`);
  if (file === undefined) return flags.get(name);
  try {
    return Buffer.from(readFileSync(file, "latin1").replace(/[\r\n]+$/, ""), "latin1");
  } catch (error) {
    throw usageError(`--${name}-file: ${(error as Error).message}`);
  }
}

/** Signed here and not by `tickwire token`, which does not run on every system. */
export function hostToken(secret: string | Buffer): string {
  const claims = { sub: "tickwire", role: "host", exp: Math.floor(Date.now() / 1000) + lifeSeconds };
  const content = [{ alg: "HS256", typ: "JWT" }, claims]
    .map((part) => Buffer.from(JSON.stringify(part)).toString("base64url"))
    .join(".");
  return `${content}.${createHmac("sha256", secret).update(content).digest("base64url")}`;
}
