// Usage: node scripts/lib/pack-unity.mjs FOLDER LINUX_LIBRARY [WINDOWS_LIBRARY], from the root of a checkout
// Leaves the C# client in FOLDER as a Unity package, both as a folder and as a tarball.

import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { cpSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { dirname, extname, join } from "node:path";

const [folder, linuxLibrary, windowsLibrary] = process.argv.slice(2);
const { version } = JSON.parse(readFileSync("clients/web/package.json", "utf8"));

const manifest = {
  name: "com.tickwire.client",
  version,
  displayName: "Tickwire",
  description: "The client for Tickwire, an authoritative state-sync server for multiplayer games.",
  // The first with .NET Standard 2.1.
  unity: "2021.2",
  license: "MIT",
};
const assembly = { name: "Tickwire", allowUnsafeCode: true, noEngineReferences: true };
const sources = "clients/csharp";
const root = join(folder, manifest.name);

/** `target` is Unity's name for the player. */
const plugins = [
  {
    built: linuxLibrary,
    path: "Runtime/Plugins/Linux/x86_64/libtickwire_c.so",
    os: "Linux",
    target: "Linux64",
    strip: "strip",
  },
  {
    built: windowsLibrary,
    path: "Runtime/Plugins/Windows/x86_64/tickwire_c.dll",
    os: "Windows",
    target: "Win64",
    strip: "x86_64-w64-mingw32-strip",
  },
].filter(({ built }) => built);

/** Makes the folders of a path in the package. */
function place(path) {
  mkdirSync(dirname(join(root, path)), { recursive: true });
  return join(root, path);
}

const writeJson = (path, value) => writeFileSync(place(path), `${JSON.stringify(value, null, 2)}\n`);

function* pathsUnder(top, inner = "") {
  for (const name of readdirSync(join(top, inner))) {
    const path = join(inner, name);
    yield path;
    if (statSync(join(top, path)).isDirectory()) yield* pathsUnder(top, path);
  }
}

/** The licences of Boost and of GCC's runtime ask for no notice beside compiled code. */
function windowsNotices() {
  const notice = readFileSync("/usr/share/doc/mingw-w64-common/copyright", "utf8");
  return `The library for Windows holds parts of the MinGW-w64 runtime.\n\n~~~\n${notice}~~~\n`;
}

/** Only the editor and the player of its own system load a library. */
const pluginImporter = ({ os, target }) => `PluginImporter:
  serializedVersion: 2
  isPreloaded: 0
  platformData:
  - first:
      Any:
    second:
      enabled: 0
      settings: {}
  - first:
      Editor: Editor
    second:
      enabled: 1
      settings:
        CPU: x86_64
        DefaultValueInitialized: true
        OS: ${os}
  - first:
      Standalone: ${target}
    second:
      enabled: 1
      settings:
        CPU: x86_64
`;

const importers = {
  ".asmdef": "AssemblyDefinitionImporter",
  ".cs": "MonoImporter",
  ".json": "PackageManifestImporter",
  ".md": "TextScriptImporter",
};

function importerOf(path) {
  const plugin = plugins.find((each) => each.path === path);
  if (plugin) return pluginImporter(plugin);
  const isFolder = statSync(join(root, path)).isDirectory();
  return `${isFolder ? "folderAsset: yes\nDefaultImporter" : importers[extname(path)]}:\n  externalObjects: {}\n`;
}

/**
 * Unity cannot write into an installed package, and ignores what has no .meta file there. The GUID follows from the
 * path, so that a project's references outlive an upgrade.
 */
function writeMeta(path) {
  const guid = createHash("sha256").update(`${manifest.name}/${path}`).digest("hex").slice(0, 32);
  writeFileSync(place(`${path}.meta`), `fileFormatVersion: 2\nguid: ${guid}\n${importerOf(path)}`);
}

rmSync(root, { recursive: true, force: true });
writeJson("package.json", manifest);
writeJson("Runtime/Tickwire.asmdef", assembly);
cpSync("LICENSE", place("LICENSE.md"));
if (windowsLibrary) writeFileSync(place("Third Party Notices.md"), windowsNotices());
for (const path of pathsUnder(sources)) {
  if (path.endsWith(".cs") && !/^(bin|obj)\//.test(path))
    cpSync(join(sources, path), place(`Runtime/${path}`));
}
for (const { built, path, strip } of plugins) execFileSync(strip, ["-o", place(path), built]);
for (const path of [...pathsUnder(root)]) writeMeta(path);

// Unity's tarballs have npm's format.
execFileSync("npm", ["pack", "--loglevel=error", "--pack-destination", ".."], {
  cwd: root,
  stdio: ["ignore", "ignore", "inherit"],
});
