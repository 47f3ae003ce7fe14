// Usage: node clients/web/pack.mjs TARBALL
// Packs the built package, with only the files that its entry points reach.

import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import ts from "typescript";

const home = dirname(fileURLToPath(import.meta.url));
const read = (path) => readFileSync(join(home, path), "utf8");

/** The files that a package.json's `exports` or `imports` names, under any condition. */
function targetsOf(mapping) {
  return typeof mapping === "string" ? [join(mapping)] : Object.values(mapping).flatMap(targetsOf);
}

function withTheirImports(entryPoints) {
  const files = new Set(entryPoints);
  for (const file of files) {
    for (const { fileName } of ts.preProcessFile(read(file)).importedFiles) {
      if (!fileName.startsWith(".")) continue;
      const imported = join(dirname(file), fileName);
      files.add(file.endsWith(".d.ts") ? imported.replace(/\.js$/, ".d.ts") : imported);
    }
  }
  return files;
}

/** The rest of the repository is not in the tarball, so a link to it becomes the name of its file. */
function withoutRepositoryLinks(markdown) {
  return markdown.replace(
    /\[([^\]]+)\]\((?!#|https?:)([^)#]+)[^)]*\)/g,
    (_, text, path) => `${text} (\`${join("clients/web", path)}\` in Tickwire's source)`,
  );
}

const { scripts: _, ...manifest } = JSON.parse(read("package.json"));
const workers = ["dist/command/dev/worker.js"];
const entryPoints = targetsOf([manifest.exports, manifest.imports, manifest.bin, workers]);
const bundles = ["dist/tickwire.js", "dist/tickwire-lobby.js", "dist/tickwire-predict.js"];

const stage = mkdtempSync(join(tmpdir(), "tickwire-pack-"));
try {
  for (const file of [...withTheirImports(entryPoints), ...bundles]) {
    cpSync(join(home, file), join(stage, file));
  }
  cpSync(join(home, "../../LICENSE"), join(stage, "LICENSE"));
  writeFileSync(join(stage, "README.md"), withoutRepositoryLinks(read("README.md")));
  writeFileSync(join(stage, "package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
  const packed = execFileSync("npm", ["pack", "--silent"], { cwd: stage, encoding: "utf8" });
  cpSync(join(stage, packed.trim()), process.argv[2]);
} finally {
  rmSync(stage, { recursive: true });
}
