// docs/api.md pins the public names. Removing or renaming one breaks users' games, and a new one is there to stay.
import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const read = (path) => readFileSync(join(root, path), "utf8");
const reference = read("docs/api.md");

const quotedIn = (text) => [...text.matchAll(/`([^`\n]+)`/g)].map(([, code]) => code);
const sorted = (names) => [...new Set(names)].sort();

/** A table's second column by its first, in which an empty cell continues the row above. */
function pinnedBy(heading) {
  const [table] = reference.slice(reference.indexOf(`| ${heading} | Names |`)).split("\n\n");
  const pinned = {};
  let key;
  for (const row of table.trim().split("\n").slice(2)) {
    const [, first, names] = row.split("|").map(quotedIn);
    key = first[0] ?? key;
    pinned[key] = sorted([...(pinned[key] ?? []), ...names]);
  }
  return pinned;
}

function compilePackage() {
  const entries = Object.entries(JSON.parse(read("clients/web/package.json")).exports)
    .filter(([, target]) => target.types)
    .map(([path, target]) => [join("tickwire", path), join(root, "clients/web", target.types)]);
  const options = { module: ts.ModuleKind.NodeNext, lib: ["lib.es2022.d.ts"], types: [] };
  const program = ts.createProgram(
    entries.map(([, file]) => file),
    options,
  );
  const checker = program.getTypeChecker();
  const exportsOf = (file) =>
    checker.getExportsOfModule(checker.getSymbolAtLocation(program.getSourceFile(file)));
  return { checker, entries: entries.map(([name, file]) => [name, exportsOf(file)]) };
}

const { checker, entries } = compilePackage();

test("the npm package exports the reference's names and no others", () => {
  const exported = entries.map(([entry, symbols]) => [entry, sorted(symbols.map(({ name }) => name))]);
  assert.deepEqual(Object.fromEntries(exported), pinnedBy("Import from"));
});

test("the reference names each member of the package's interfaces", () => {
  const text = reference + read("docs/smoothing.md");
  const mentioned = new Set(quotedIn(text).flatMap((code) => code.split(/\W+/)));
  const members = entries
    .flatMap(([, symbols]) => symbols.map((symbol) => checker.getAliasedSymbol(symbol)))
    .filter(({ flags }) => flags & ts.SymbolFlags.Interface)
    .flatMap((symbol) => checker.getDeclaredTypeOfSymbol(symbol).getProperties());
  assert.ok(members.some(({ name }) => name === "setInput"));
  assert.deepEqual(sorted(members.map(({ name }) => name).filter((name) => !mentioned.has(name))), []);
});

function publicHeadersUnder(folder) {
  return readdirSync(join(root, folder), { withFileTypes: true }).flatMap((entry) => {
    const path = join(folder, entry.name);
    if (entry.isDirectory()) return entry.name === "node_modules" ? [] : publicHeadersUnder(path);
    return folder.endsWith("include/tickwire") && path.endsWith(".hpp") ? [path] : [];
  });
}

/** clang-format leaves unindented just what is declared at namespace scope. */
function namesDeclaredIn(header) {
  const code = read(header).replace(
    /^namespace ((?:tickwire::)?detail) \{.*?^\} {2}\/\/ namespace \1$/gms,
    "",
  );
  const type = /^(?:struct|class|enum class) (\w+) /;
  const functionOrValue = /^(?!template|\s|\/)[^(=]*? (\w+)(?:\(| =)/;
  return code.split("\n").flatMap((line) => (type.exec(line) ?? functionOrValue.exec(line))?.[1] ?? []);
}

test("the C++ headers declare the reference's names and no others", () => {
  const declared = ["proto", "clients", "services"]
    .flatMap(publicHeadersUnder)
    .map((header) => [basename(header), sorted(namesDeclaredIn(header))])
    .filter(([, names]) => names.length > 0);
  assert.deepEqual(Object.fromEntries(declared), pinnedBy("Header"));
});

test("the C# client declares the reference's public types and no others", () => {
  const declared = {};
  for (const path of readdirSync(join(root, "clients/csharp"), { recursive: true })) {
    if (!path.endsWith(".cs")) continue;
    const code = read(join("clients/csharp", path));
    // A type at namespace scope is indented once.
    for (const [, name] of code.matchAll(/^ {4}public (?:[a-z]+ )+(\w+)/gm)) {
      const [, namespace] = /^namespace (\S+)/m.exec(code);
      declared[namespace] = sorted([...(declared[namespace] ?? []), name]);
    }
  }
  assert.deepEqual(declared, pinnedBy("C# namespace"));
});
