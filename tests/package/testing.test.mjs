// Runs the files of docs/testing.md in a fresh app, under each runner that the page names.
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { promisify } from "node:util";
import { installFreshApp, root } from "./fresh_app.mjs";

describe("the test kit's page", () => {
  let app;
  const files = {};
  before(async () => {
    app = await installFreshApp();
    const page = readFileSync(join(root, "docs/testing.md"), "utf8");
    for (const [, code, name] of page.matchAll(/^```typescript\n(\/\/ (\S+).*?)^```/gms)) {
      files[name] = code;
      writeFileSync(join(app, name), code);
    }
  });

  // With this variable, a test runner would report to this one, and not to its output.
  const { NODE_TEST_CONTEXT: _, ...env } = process.env;
  const run = async (tool, ...args) =>
    (await promisify(execFile)(join(root, tool), args, { cwd: app, env: { ...env, NO_COLOR: "1" } })).stdout;

  it("has no type errors", async () => {
    const flags =
      "--noEmit --strict --skipLibCheck --module nodenext --target es2022 --lib es2022 --types node";
    const types = ["--typeRoots", join(root, "node_modules/@types")];
    await run("node_modules/.bin/tsc", ...flags.split(" "), ...types, "game.test.ts");
  });

  it("passes under node:test", async () => {
    assert.match(await run("node_modules/.bin/tsx", "--test", "game.test.ts"), /pass 2\b/);
  });

  it("passes under Vitest, even with its timers faked", async () => {
    symlinkSync(join(root, "tests/package/node_modules/vitest"), join(app, "node_modules/vitest"));
    const runner = 'import { test, vi } from "vitest"; vi.useFakeTimers();';
    writeFileSync(join(app, "faked.test.ts"), files["game.test.ts"].replace(/^.*"node:test";/m, runner));
    const output = await run("tests/package/node_modules/.bin/vitest", "run", "--testTimeout=60000", "faked");
    assert.match(output, /2 passed/);
  });
});
