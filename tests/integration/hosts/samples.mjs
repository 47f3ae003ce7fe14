import assert from "node:assert/strict";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath, pathToFileURL } from "node:url";
import ts from "typescript";

const root = fileURLToPath(new URL("../../..", import.meta.url));

/** Saves and compiles TypeScript modules, given by their files' names. Returns a function that imports one. */
export function compileModules(folderName, modules) {
  const folder = join(root, "build/samples", folderName);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "type": "module" }');
  const files = Object.entries(modules).map(([name, code]) => {
    writeFileSync(join(folder, name), code);
    return join(folder, name);
  });
  const program = ts.createProgram(files, {
    strict: true,
    types: ["node"],
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    skipLibCheck: true,
  });
  const errors = ts.getPreEmitDiagnostics(program);
  assert.deepEqual(
    errors.map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " ")),
    [],
  );
  program.emit();
  return (name) => import(pathToFileURL(join(folder, name)));
}

/** The same for each `typescript` block of a page of the docs, under the name in its first line. */
export function compileSamples(pageName, serverUrl) {
  const page = readFileSync(join(root, "docs", `${pageName}.md`), "utf8");
  const samples = [...page.matchAll(/^```typescript\n(.*?)^```/gms)].map(([, code]) => [
    /\w+\.ts/.exec(code)[0],
    code.replace("ws://127.0.0.1:8080", serverUrl),
  ]);
  return compileModules(pageName, Object.fromEntries(samples));
}
