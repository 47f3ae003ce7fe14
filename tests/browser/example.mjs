import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { eventually } from "../support/server.mjs";
import { patience } from "./browser.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs what `npm run NAME` does, and resolves to the page's address. */
export async function startExample(t, name, flags = []) {
  const script = `examples/${name}/start.mjs`;
  const example = spawn(process.execPath, ["--import", "tsx", script, "--port", "0", ...flags], {
    cwd: root,
  });
  const closed = once(example, "close");
  t.after(() => example.kill() && closed);
  let logs = "";
  example.stderr.setEncoding("utf8").on("data", (text) => {
    logs += text;
  });
  return eventually(() => {
    assert.equal(example.exitCode, null, logs);
    return /Open (http:\S+)/.exec(logs)?.[1];
  }, patience);
}
