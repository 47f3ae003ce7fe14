// The last step of the build: embeds the WebAssembly in dist/, and bundles each entry point for browsers.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { readFile, writeFile } from "node:fs/promises";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import { streamCount, walk } from "./dist/wasm/streams.js";
import { split } from "./split.mjs";

const gzip = (data) => gzipSync(data, { level: 9 });
const kilobytes = (data) => `${(data.length / 1000).toFixed(1)} KB`;

/** Each is an entry point, in a folder of its name, that carries a part of the WebAssembly. */
const parts = ["predict"];
const [mainFile, ...partFiles] = split(parts);

const wasm = await readFile(mainFile);
const imports = WebAssembly.Module.imports(new WebAssembly.Module(wasm))
  .filter(({ module }) => module !== "part")
  .map(({ name }) => name);
if (String(imports.sort()) !== "parse_double,step")
  throw new Error(
    `the client's C++ may call only parse_double and the step, but it imports ${imports.join(", ")}`,
  );

const streams = Array.from({ length: streamCount }, () => []);
walk(wasm.length, (stream, index) => {
  streams[stream].push(wasm[index]);
  return wasm[index];
});
const starts = streams.map((_, count) => streams.slice(0, count).flat().length);
await writeFile(`${mainFile}.streams`, Uint8Array.from(streams.flat()));
// Zopfli writes ordinary gzip, a few kilobytes shorter than zlib's best.
const packed = execFileSync("zopfli", ["-c", "--i5", `${mainFile}.streams`]);
const partCodes = await Promise.all(partFiles.map((file) => readFile(file)));
const hash = createHash("sha256")
  .update(Buffer.concat([wasm, ...partCodes]))
  .digest("hex")
  .slice(0, 8);
await writeFile(
  "dist/wasm-binary.js",
  `export const packedModule = "${packed.toString("base64")}";\nexport const streamStarts = [${starts}];\nexport const build = "${hash}";\n`,
);
for (const [index, name] of parts.entries()) {
  const part = { name, build: hash, code: partCodes[index].toString("base64") };
  await writeFile(`dist/${name}/wasm-binary.js`, `export const part = ${JSON.stringify(part)};\n`);
}

for (const [entryPoint, outfile] of [
  ["dist/index.js", "dist/tickwire.js"],
  ...[...parts, "lobby"].map((name) => [`dist/${name}/index.js`, `dist/tickwire-${name}.js`]),
]) {
  await build({
    entryPoints: [entryPoint],
    outfile,
    bundle: true,
    minify: true,
    format: "esm",
    target: "es2022",
  });
  console.error(`${outfile}: ${kilobytes(gzip(await readFile(outfile)))} gzipped`);
}
