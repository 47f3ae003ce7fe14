// Bundles a fresh app with no settings but its folders, and plays it from another origin than the server's.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { promisify } from "node:util";
import * as esbuild from "esbuild";
import * as vite from "vite";
import webpack from "webpack";
import { launchBrowser, Tab } from "../browser/browser.mjs";
import { eventually, program, startServer } from "../support/server.mjs";
import { installFreshApp } from "./fresh_app.mjs";

const base = "/game/";
const secret = ["--secret", randomBytes(32).toString("hex")];
const token = execFileSync(program, ["token", ...secret, "--sub", "alice"], { encoding: "utf8" }).trim();

describe("the packed package in a page", () => {
  let app;
  let server;
  let browser;
  before(async () => {
    [app, server, browser] = await Promise.all([installFreshApp(), startServer(secret), launchBrowser()]);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  const viteSettings = (more) => ({ root: app, base, configFile: false, logLevel: "error", ...more });
  const copy = (file, folder) => cpSync(join(app, file), join(app, folder, file));

  async function open(t, site) {
    t.after(() => site.close());
    const query = new URLSearchParams({ server: server.httpUrl, token });
    const tab = await Tab.open(
      t,
      browser,
      `http://127.0.0.1:${site.httpServer.address().port}${base}?${query}`,
    );
    await tab.page.waitForLoadState();
    return tab;
  }

  async function assertPlays(t, site) {
    const { page, problems } = await open(t, site);
    assert.equal(await page.evaluate(() => globalThis.played), "fighter", problems.join("\n"));
    assert.deepEqual(problems, []);
    return page;
  }

  /** Serves a folder as it is, under a strict Content Security Policy. */
  function serveStrictly(outDir, scripts = "'self' 'wasm-unsafe-eval'") {
    const policy = [
      "default-src 'none'",
      `script-src ${scripts}`,
      `connect-src 'self' ${server.httpUrl} ${server.wsUrl}`,
      "img-src data:",
    ];
    const preview = { host: "127.0.0.1", port: 0, headers: { "Content-Security-Policy": policy.join("; ") } };
    return vite.preview(viteSettings({ appType: "mpa", build: { outDir }, preview }));
  }

  it("plays from Vite's development server, and names a step's address that gave HTML", async (t) => {
    const site = await vite.createServer(viteSettings());
    await site.httpServer.listen(0, "127.0.0.1");
    if (!site.httpServer.listening) await once(site.httpServer, "listening");
    const page = await assertPlays(t, site);

    await assert.rejects(
      page.evaluate(() => globalThis.loadStep("rules.wasm")),
      /rules\.wasm is HTML, not WebAssembly/,
    );
  });

  it("plays when built by Vite, and names a step's address that gave nothing", async (t) => {
    const warnings = [];
    const warn = (message) => warnings.push(message);
    const customLogger = { ...vite.createLogger("error"), warn, warnOnce: warn };
    await vite.build(viteSettings({ build: { outDir: "by-vite" }, customLogger }));
    assert.deepEqual(warnings, []);
    const page = await assertPlays(t, await serveStrictly("by-vite"));

    await assert.rejects(
      page.evaluate(() => globalThis.loadStep("rules.wasm")),
      /rules\.wasm: status 404/,
    );
  });

  it("plays when built by webpack", async (t) => {
    const output = { path: join(app, "by-webpack") };
    const result = await promisify(webpack)({ context: app, entry: "./main.js", mode: "production", output });
    assert.equal(result.toString("errors-warnings"), "webpack compiled successfully");
    copy("index.html", "by-webpack");
    await assertPlays(t, await serveStrictly("by-webpack"));
  });

  it("plays when built by esbuild, and names a policy that forbids WebAssembly", async (t) => {
    const settings = { entryPoints: ["main.js"], outdir: "by-esbuild", bundle: true, format: "esm" };
    const { warnings } = await esbuild.build({ absWorkingDir: app, ...settings });
    assert.deepEqual(warnings, []);
    for (const file of ["index.html", "arena.wasm"]) copy(file, "by-esbuild");
    await assertPlays(t, await serveStrictly("by-esbuild"));

    const { page, problems } = await open(t, await serveStrictly("by-esbuild", "'self'"));
    await assert.rejects(
      page.evaluate(() => globalThis.played),
      /Content Security policy/i,
    );
    await eventually(() => problems.includes("script-src"));
  });
});
