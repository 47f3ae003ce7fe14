import assert from "node:assert/strict";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import { Tab } from "../../browser/browser.mjs";
import { root } from "../fresh_app.mjs";

/** The one block of code in docs/frameworks.md that imports `name`. Our pages are not served by the game's server. */
export function recipeFor(name) {
  const blocks = readFileSync(join(root, "docs/frameworks.md"), "utf8").matchAll(/^```\w+\n(.*?)^```/gms);
  const recipes = [...blocks].map(([, code]) => code).filter((code) => code.includes(`from "${name}"`));
  assert.equal(recipes.length, 1);
  return recipes[0].replace("location.origin", '"ws://127.0.0.1:8080"');
}

/** Bundles code as if it were a file in this folder. */
export async function bundle(contents, settings = {}) {
  const stdin = { contents, loader: "tsx", resolveDir: fileURLToPath(new URL(".", import.meta.url)) };
  const defaults = { stdin, bundle: true, format: "esm", jsx: "automatic", write: false };
  return (await build({ ...defaults, ...settings })).outputFiles[0].text;
}

/** A tab in which the bundle has run, against `server` in place of the docs' address. Its exports are `globalThis.app`. */
export async function openBundle(t, browser, server, code, options) {
  const script = code.replaceAll("127.0.0.1:8080", new URL(server.httpUrl).host);
  const html = '<!doctype html><body style="margin: 0"><main></main>';
  // A real server, since Chromium lets only a page that came from this machine open a socket to it.
  const site = createServer(({ url }, response) => {
    const [type, body] = url === "/app.js" ? ["text/javascript", script] : ["text/html", html];
    response.writeHead(200, { "Content-Type": `${type}; charset=utf-8`, Connection: "close" }).end(body);
  });
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => void site.close());
  const tab = await Tab.open(t, browser, `http://127.0.0.1:${site.address().port}`, options);
  await tab.page.waitForLoadState();
  await tab.page.evaluate(async () => {
    globalThis.app = await import("/app.js");
  });
  return tab;
}
