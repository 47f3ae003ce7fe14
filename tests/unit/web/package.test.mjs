import assert from "node:assert/strict";
import { readFile, writeFile } from "node:fs/promises";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";
import ts from "typescript";

const root = fileURLToPath(new URL("../../..", import.meta.url));

test("the interpolator bundles without the socket and protobuf", async () => {
  const stdin = { contents: 'export { createInterpolator } from "tickwire";', resolveDir: root };
  const { metafile } = await build({ stdin, bundle: true, format: "esm", write: false, metafile: true });
  const files = Object.keys(Object.values(metafile.outputs)[0].inputs).join(" ");
  assert.match(files, /interpolator/);
  assert.doesNotMatch(files, /socket|protobuf|generated/);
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
