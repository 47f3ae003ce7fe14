// The layout of the Unity package. Unity itself is not run. scripts/check-engines sets WINDOWS_LIBRARY.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { inCheckout } from "../command/project.mjs";
import { temporaryFolder } from "../support/folder.mjs";
import { built } from "../support/server.mjs";

const windowsLibrary = process.env.WINDOWS_LIBRARY;
const { version } = JSON.parse(readFileSync(inCheckout("clients/web/package.json"), "utf8"));
const linesOf = (cwd, file, ...args) =>
  execFileSync(file, args, { cwd, encoding: "utf8" }).trim().split("\n").sort();

/** Makes the package, and unpacks its tarball. */
function pack(t) {
  const folder = temporaryFolder(t);
  const libraries = [built("lib/libtickwire_c.so"), ...(windowsLibrary ? [windowsLibrary] : [])];
  linesOf(inCheckout(""), process.execPath, "scripts/lib/pack-unity.mjs", folder, ...libraries);
  linesOf(folder, "tar", "-xf", `com.tickwire.client-${version}.tgz`);
  const root = join(folder, "package");
  linesOf(folder, "diff", "-r", root, "com.tickwire.client");
  const read = (path) => readFileSync(join(root, path), "utf8");
  return { read, paths: linesOf(root, "find", ".", "-mindepth", "1", "-printf", "%P\n") };
}

test("the Unity package", async (t) => {
  const { read, paths } = pack(t);
  const assets = paths.filter((path) => !path.endsWith(".meta"));

  await t.test("has a manifest, the licence, and every source in one assembly that needs no engine", () => {
    const manifest = JSON.parse(read("package.json"));
    assert.deepEqual([manifest.name, manifest.version], ["com.tickwire.client", version]);
    assert.match(read("LICENSE.md"), /^MIT License/);
    const { allowUnsafeCode, noEngineReferences } = JSON.parse(read("Runtime/Tickwire.asmdef"));
    assert.ok(allowUnsafeCode && noEngineReferences);
    const sources = linesOf(
      inCheckout("clients/csharp"),
      "find",
      ".",
      "-name",
      "*.cs",
      "-not",
      "-path",
      "./obj/*",
    );
    assert.deepEqual(
      assets.filter((path) => path.endsWith(".cs")),
      sources.map((path) => join("Runtime", path)),
    );
  });

  await t.test("has a .meta file with a GUID of its own for each file and folder, and no other", () => {
    assert.deepEqual(paths, assets.flatMap((path) => [path, `${path}.meta`]).sort());
    const metas = assets.map((path) => parse(read(`${path}.meta`), { schema: "failsafe" }));
    assert.equal(new Set(metas.map(({ guid }) => guid)).size, assets.length);
    for (const meta of metas) {
      assert.match(meta.guid, /^[0-9a-f]{32}$/);
      assert.match(Object.keys(meta).at(-1), /^[A-Z]\w+Importer$/);
    }
  });

  await t.test("keeps its GUIDs, which users' projects refer to", () => {
    assert.match(read("Runtime/Tickwire.asmdef.meta"), /^guid: 6a917480cb012b42fa388c40f056445d$/m);
  });

  await t.test("gives each native library only to the editor and the player of its system", () => {
    const plugins = [["Linux", "Linux64", "libtickwire_c.so", "\x7fELF"]];
    if (windowsLibrary) plugins.push(["Windows", "Win64", "tickwire_c.dll", "MZ"]);
    assert.equal(assets.filter((path) => /\.(so|dll)$/.test(path)).length, plugins.length);
    for (const [OS, target, name, magic] of plugins) {
      const path = `Runtime/Plugins/${OS}/x86_64/${name}`;
      assert.ok(read(path).startsWith(magic));
      const enabled = parse(read(`${path}.meta`)).PluginImporter.platformData.filter(
        ({ second }) => second.enabled,
      );
      assert.deepEqual(
        enabled.map(({ first, second }) => [first, second.settings]),
        [
          [{ Editor: "Editor" }, { CPU: "x86_64", DefaultValueInitialized: true, OS }],
          [{ Standalone: target }, { CPU: "x86_64" }],
        ],
      );
    }
  });
});
