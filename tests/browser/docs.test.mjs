// Checks the code in every Markdown page, with no marks needed in the page.
//
// A `ts` block is a module that is type-checked, and then run in Chromium against a real server. It may use a
// `client` that has joined the arena, with its type `Arena`, and may call `draw(x, y)`, in which case it must get
// that far.
// A `cpp` block must be a passage of a source that the tests compile.
// A `typescript` block is a file of a larger example, which the test that follows its page compiles and runs.
import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, describe, it } from "node:test";
import { fileURLToPath } from "node:url";
import ts from "typescript";
import { startServer } from "../support/server.mjs";
import { launchBrowser, Tab } from "./browser.mjs";

const root = fileURLToPath(new URL("../..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");

function filesUnder(folder, extension) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : filesUnder(path, extension);
    return path.endsWith(extension) ? [path] : [];
  });
}

function snippetsIn(language) {
  const pages = ["README.md", ...["docs", "clients", "examples"].flatMap((top) => filesUnder(top, ".md"))];
  return pages.flatMap((page) =>
    [...read(page).matchAll(new RegExp(`^\`\`\`${language}\n(.*?)^\`\`\``, "gms"))].map((match) => ({
      place: `${page}:${match.input.slice(0, match.index).split("\n").length}`,
      code: match[1],
    })),
  );
}

/** The snippet, after the joining of a `client` if it uses one that it does not make. */
function withClient({ place, code }) {
  if (!/\bclient\b/.test(code) || code.includes("const client")) return { place, code };
  const joining = `import { connect as joinArena } from "tickwire";
    import type { Arena } from "../../examples/arena/web/game.js";
    const client = await joinArena<Arena>("http://127.0.0.1:8080", { game: "arena" });`;
  return { place, code: `${joining}\n${code}` };
}

const compilerOptions = { module: ts.ModuleKind.ES2022, target: ts.ScriptTarget.ES2022 };

function typeErrors(snippets) {
  const folder = join(root, "build/snippets");
  mkdirSync(folder, { recursive: true });
  const files = snippets.map(({ place, code }) => {
    const file = join(folder, `${place.replace(/\W/g, "_")}.mts`);
    writeFileSync(file, `${code}\ndeclare function draw(x: number, y: number): void;\n`);
    return file;
  });
  const strict = { strict: true, types: [], module: ts.ModuleKind.NodeNext, skipDefaultLibCheck: true };
  return ts
    .getPreEmitDiagnostics(ts.createProgram(files, { ...compilerOptions, ...strict }))
    .map(
      ({ file, messageText }) => `${file?.fileName}: ${ts.flattenDiagnosticMessageText(messageText, " ")}`,
    );
}

describe("the code in the docs", () => {
  const modules = snippetsIn("ts").map(withClient);
  let server;
  let browser;
  before(async () => {
    [server, browser] = await Promise.all([startServer(), launchBrowser()]);
  });
  after(() => Promise.all([browser?.close(), server?.stop()]));

  it("has no type errors", () => {
    assert.ok(modules.length > 0);
    assert.deepEqual(typeErrors(modules), []);
  });

  for (const { place, code } of modules) {
    it(`runs at ${place}`, async (t) => {
      const body = ts
        .transpile(code, compilerOptions)
        .replaceAll('from "tickwire"', 'from "/tickwire.js"')
        .replaceAll("127.0.0.1:8080", new URL(server.httpUrl).host);
      const { page, problems } = await Tab.open(t, browser, `${server.httpUrl}/healthz`);
      await page.route("**/snippet.js", (route) => route.fulfill({ contentType: "text/javascript", body }));
      await page.waitForLoadState();

      const drawn = await page.evaluate(
        async (isToDraw) => {
          const firstDrawn = new Promise((resolve, reject) => {
            globalThis.draw = (...point) => resolve(point);
            setTimeout(() => reject(new Error("it never called draw")), 60_000);
          });
          await import("/snippet.js");
          return isToDraw ? firstDrawn : [];
        },
        /\bdraw\(/.test(code),
      );
      assert.ok(drawn.every(Number.isFinite), `it drew at ${drawn}`);
      assert.deepEqual(problems, []);
    });
  }

  for (const { place, code } of snippetsIn("cpp")) {
    it(`is compiled at ${place}`, () => {
      const squeezed = (text) => text.replace(/\s+/g, "");
      const sources = ["tests", "examples"].flatMap((top) => filesUnder(top, ".cpp"));
      sources.push("examples/starter/game.hpp");
      assert.ok(sources.some((source) => squeezed(read(source)).includes(squeezed(code))));
    });
  }
});
