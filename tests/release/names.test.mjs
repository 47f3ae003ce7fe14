// Every name of the release still exists. New names are welcome here: tests/unit/api pins today's.
import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import ts from "typescript";
import YAML from "yaml";
import { read, repository } from "../containers/dockerfile.mjs";
import { outputOf } from "../containers/processes.mjs";
import { serveDuring } from "../integration/harness.mjs";
import { whenReady } from "../support/server.mjs";
import { blocksIn, frozen } from "./editions.mjs";
import { surveys } from "./survey.mjs";

for (const [subject, released] of Object.entries(JSON.parse(read("tests/release/names.json")))) {
  test(`the release's ${subject} still exist`, async () => {
    const found = new Set(await surveys[subject](repository));
    const missing = released.filter((name) => !found.has(name));
    assert.deepEqual(missing, []);
  });
}

test("the release's routes still answer", async (t) => {
  const server = await serveDuring(t);
  const routes = {
    "/healthz": "200 application/json",
    "/readyz": "200 application/json",
    "/metrics": "200 text/plain",
    "/rooms": "200 application/json",
    "/rooms?game=arena": "200 application/json",
    "/ws": "426 text/plain",
    "/host": "426 text/plain",
    "/tickwire.js": "200 text/javascript",
    "/": "200 text/html",
    "/lab": "200 text/html",
    "/playback": "200 text/html",
    "/swarm": "200 text/html",
  };
  await whenReady(server);
  for (const [path, expected] of Object.entries(routes)) {
    const { status, headers } = await fetch(server.httpUrl + path);
    assert.equal(`${status} ${headers.get("Content-Type").split(";")[0]}`, expected, path);
  }
});

const namespaces = ["limits", "portable"];
const enums = ["CloseCode", "Type", "Method", "ConnectionState"];

/** C++ that compiles only if the name exists, with these members. */
function probeOf([name, members]) {
  const [bare] = name.split("<");
  const usings = members.map((member) => `using tickwire::${name}::${member.split(" = ")[0]};`);
  if (namespaces.includes(name)) return usings;
  if (!enums.includes(name) && members.length > 0)
    return [`struct Has${bare} : tickwire::${name} {`, ...usings, "};"];
  const pinned = members.filter((member) => member.includes(" = ")).map((member) => member.split(" = "));
  const values = pinned.map(([member, value]) => `static_assert(int(${member}) == ${value});`);
  return [`namespace has_${name} {`, `using tickwire::${name};`, ...usings, ...values, "}"];
}

test("the release's C++ names are still in the installed headers", async (t) => {
  const prefix = mkdtempSync(join(tmpdir(), "tickwire-names-"));
  t.after(() => rmSync(prefix, { recursive: true }));
  await outputOf([
    "cmake",
    "--install",
    join(repository, "build"),
    "--prefix",
    prefix,
    "--component",
    "development",
  ]);

  const probes = Object.entries(YAML.parse(read("tests/release/cpp_names.yml"))).flatMap(
    ([header, names]) => [
      `#include <tickwire/${header}>`,
      "namespace probe {",
      ...Object.entries(names).flatMap(probeOf),
      "}",
    ],
  );
  const [spawning] = blocksIn(readFileSync(join(frozen, "docs/no-server-code.md"), "utf8"), "cpp");
  const tutorial = ["using namespace tickwire;", `void follow_tutorial(Client& client) {\n${spawning}}`];
  const source = join(prefix, "names.cpp");
  writeFileSync(source, [...probes, ...tutorial].join("\n"));

  // wasm_step.hpp is not installed: tickwire_wasm_step finds it among the sources.
  const folders = [join(prefix, "include"), join(repository, "clients/web/step/include")];
  await outputOf([
    "clang++-19",
    "-std=c++20",
    "-fsyntax-only",
    ...folders.map((folder) => `-I${folder}`),
    source,
  ]);
});

test("the page of the release's starter has no type errors", () => {
  const options = {
    strict: true,
    types: [],
    skipLibCheck: true,
    target: ts.ScriptTarget.ES2022,
    module: ts.ModuleKind.Preserve,
  };
  const program = ts.createProgram([join(frozen, "examples/starter/page/main.ts")], options);
  const errors = ts
    .getPreEmitDiagnostics(program)
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, " "));
  assert.deepEqual(errors, []);
});
