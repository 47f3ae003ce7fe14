import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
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

test("the interpolator bundles without the socket and protobuf", async () => {
  const stdin = { contents: 'export { createInterpolator } from "tickwire";', resolveDir: root };
  const { metafile } = await build({ stdin, bundle: true, format: "esm", write: false, metafile: true });
  const files = Object.keys(Object.values(metafile.outputs)[0].inputs).join(" ");
  assert.match(files, /interpolator/);
  assert.doesNotMatch(files, /socket|protobuf|generated/);
});

test("importing starts nothing and needs no DOM", async () => {
  const source = `
    globalThis.WebAssembly = globalThis.setTimeout = undefined;
    console.log(Object.keys(await import("tickwire")).join());`;
  assert.equal(
    await runModule(source),
    "CloseCode,ConnectionError,connect,createInterpolator,createLink,listRooms,loadStep,showStats",
  );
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

test("the README's examples compile, and the types catch mistakes", async () => {
  const readme = await readFile(`${root}clients/web/README.md`, "utf8");
  const examples = [...readme.matchAll(/```ts\n(.*?)```/gs)].map(([, code]) => code).join("");
  const file = `${root}build/readme_example.mts`;
  await writeFile(
    file,
    `${examples}
    declare function draw(x: number, y: number): void;
    // @ts-expect-error
    client.setInput({ jump: true });
    // @ts-expect-error
    client.sample().entities.find((entity) => entity.kind === "dragon");
    // @ts-expect-error
    interpolator.push({ frame: 0, entities: [{ id: 1, position: 5, name: "" }] });
    (await createInterpolator<Arena>({ entities: { fighter: { position: "vec2" } } })).sample().find(1)?.position.x;`,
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
