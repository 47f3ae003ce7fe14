import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import ts from "typescript";
import { startFakeServer } from "./fake_server.mjs";

const root = fileURLToPath(new URL("../../..", import.meta.url));

async function runModule(source, flags = []) {
  const command = [...flags, "--input-type=module", "--eval", source];
  const { stdout } = await promisify(execFile)(process.execPath, command, { cwd: root, timeout: 60_000 });
  return stdout.trim();
}

test("the browser bundle is at most 80 KB gzipped, with its WebAssembly", async () => {
  const { length } = gzipSync(await readFile(`${root}clients/web/dist/tickwire.js`));
  assert.ok(length <= 80_000, `it is ${length} bytes`);
});

test("importing starts nothing and needs no DOM", async () => {
  const source = `
    globalThis.WebAssembly = globalThis.setTimeout = undefined;
    console.log(Object.keys(await import("tickwire")).join());`;
  assert.equal(await runModule(source), "CloseCode,ConnectionError,connect");
});

test("joins without making code from strings, and lets the process end on leaving", async (t) => {
  const server = await startFakeServer(t);
  const source = `
    import { connect } from "tickwire";
    const client = await connect("${server.url}", { game: "pong" });
    client.sample();
    client.leave();
    console.log(client.room.name);`;
  assert.equal(await runModule(source, ["--disallow-code-generation-from-strings"]), "hall");
});

test("the README's example compiles, and the types catch mistakes", async () => {
  const [, example] = /```ts\n(.*?)```/s.exec(await readFile(`${root}clients/web/README.md`, "utf8"));
  const file = `${root}build/readme_example.mts`;
  await writeFile(
    file,
    `${example}
    declare function draw(x: number, y: number): void;
    // @ts-expect-error
    client.setInput({ jump: true });
    // @ts-expect-error
    client.sample().entities.find((entity) => entity.kind === "dragon");`,
  );
  const options = {
    strict: true,
    types: [],
    module: ts.ModuleKind.NodeNext,
    target: ts.ScriptTarget.ES2022,
    skipDefaultLibCheck: true,
  };
  const mistakes = ts.getPreEmitDiagnostics(ts.createProgram([file], options));
  assert.deepEqual(
    mistakes.map(({ messageText }) => messageText),
    [],
  );
});
