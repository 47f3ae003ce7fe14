import assert from "node:assert/strict";
import { launch } from "../harness.mjs";

export const launchSchema = (url, game, flags = [], language = "typescript") =>
  launch(["schema", url, "--game", game, "--language", language, ...flags]);

/** What `tickwire schema` prints, if it succeeds without a word on standard error. */
export async function printSchema(...args) {
  const { code, out, err } = await launchSchema(...args).ended;
  assert.deepEqual({ code, err }, { code: 0, err: "" });
  return out;
}
