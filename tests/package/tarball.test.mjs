import assert from "node:assert/strict";
import { execFile, execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import { before, describe, it } from "node:test";
import { promisify } from "node:util";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";
import ts from "typescript";
import { startFakeServer } from "../unit/web/fake_server.mjs";
import { installFreshApp, root } from "./fresh_app.mjs";

const settingsFor = {
  bundler: { module: "esnext", moduleResolution: "bundler", lib: ["es2022", "dom"], types: [] },
  nodenext: {
    module: "nodenext",
    lib: ["es2022"],
    types: ["node"],
    typeRoots: [join(root, "node_modules/@types")],
  },
};

describe("the packed package", () => {
  let app;
  let home;
  let manifest;
  before(async () => {
    app = await installFreshApp();
    home = join(app, "node_modules/tickwire");
    manifest = JSON.parse(readFileSync(join(home, "package.json"), "utf8"));
  });

  const entryPoints = () => Object.entries(manifest.exports).filter(([, target]) => target.types);
  const typesOf = (target) => join(home, target.types);

  function compile(files, settings) {
    const strict = { strict: true, target: "es2022", skipLibCheck: false };
    const { options } = ts.convertCompilerOptionsFromJson({ ...strict, ...settings }, app);
    return ts.createProgram([...files, ...entryPoints().map(([, target]) => typesOf(target))], options);
  }

  async function runModule(source, flags = []) {
    const command = [...flags, "--input-type=module", "--eval", source];
    const { stdout } = await promisify(execFile)(process.execPath, command, { cwd: app, timeout: 60_000 });
    return stdout.trim();
  }

  it("is at most 100,000 bytes gzipped with its WebAssembly, as one file or bundled whole", async (t) => {
    const stdin = { contents: 'export * from "tickwire";', resolveDir: app };
    const { outputFiles } = await build({ stdin, bundle: true, minify: true, format: "esm", write: false });
    for (const code of [readFileSync(join(home, "dist/tickwire.js")), outputFiles[0].contents]) {
      const { length } = gzipSync(code);
      t.diagnostic(`${length} bytes`);
      assert.ok(length <= 100_000, `it is ${length} bytes`);
    }
  });

  it("starts nothing when imported in Node", async () => {
    // This app has no React. frameworks/react.test.mjs imports the hooks on a server.
    const specifiers = entryPoints().flatMap(([path]) => (path === "./react" ? [] : join("tickwire", path)));
    const source = `
      globalThis.WebAssembly = globalThis.setTimeout = globalThis.setInterval = undefined;
      for (const specifier of ${JSON.stringify(specifiers)}) await import(specifier);
      console.log(typeof (await import("tickwire")).connect);`;
    assert.equal(await runModule(source), "function");
  });

  it("joins with no DOM and no code made from strings, and lets the process end on leaving", async (t) => {
    const server = await startFakeServer(t);
    const source = `
      import { connect, createInterpolator } from "tickwire";
      (await createInterpolator({ entities: { ball: { position: "vec2" } } })).sample();
      const client = await connect("${server.url}", { game: "pong" });
      client.sample();
      client.leave();
      console.log(client.room.name);`;
    assert.equal(await runModule(source, ["--disallow-code-generation-from-strings"]), "hall");
  });

  for (const [resolution, settings] of Object.entries(settingsFor)) {
    it(`types a game's entities and inputs, with the module resolution ${resolution}`, () => {
      const program = compile(
        ["game.ts", "hosted.ts", "tested.ts"].map((file) => join(app, file)),
        settings,
      );
      // The package's declarations are checked too, but not Node's or the DOM's, which take seconds.
      const files = program.getSourceFiles().filter(({ fileName }) => fileName.startsWith(app));
      assert.ok(files.some(({ fileName }) => fileName.endsWith("dist/client.d.ts")));
      const mistakes = files.flatMap((file) => ts.getPreEmitDiagnostics(program, file));
      assert.equal(ts.formatDiagnostics(mistakes, ts.createCompilerHost({})), "");
    });
  }

  it("lets the interpolator be bundled without the socket or the host", async () => {
    const stdin = { contents: 'export { createInterpolator } from "tickwire";', resolveDir: app };
    const { metafile } = await build({ stdin, bundle: true, format: "esm", write: false, metafile: true });
    const files = Object.keys(Object.values(metafile.outputs)[0].inputs).join(" ");
    assert.match(files, /interpolator/);
    assert.doesNotMatch(files, /socket|host\/|protobuf|generated/);
  });

  it("holds no file and needs no package that its entry points leave unused", async () => {
    const used = new Set([
      "LICENSE",
      "README.md",
      "package.json",
      "dist/tickwire.js",
      "dist/tickwire-lobby.js",
      "dist/tickwire-predict.js",
    ]);
    const imported = new Set();
    for (const platform of ["browser", "node"]) {
      const { metafile } = await build({
        absWorkingDir: home,
        entryPoints: [
          ...entryPoints().map(([, target]) => target.default),
          manifest.bin.tickwire,
          "dist/command/dev/worker.js",
        ],
        platform,
        external: [...Object.keys({ ...manifest.dependencies, ...manifest.peerDependencies }), "node:*"],
        bundle: true,
        format: "esm",
        outdir: "unwritten",
        write: false,
        metafile: true,
      });
      for (const [file, { imports }] of Object.entries(metafile.inputs)) {
        used.add(file);
        for (const { path } of imports) imported.add(path);
      }
    }
    for (const { fileName } of compile([], settingsFor.bundler).getSourceFiles())
      used.add(relative(home, fileName));

    const listing = execFileSync("tar", ["-tzf", join(root, "build/share/tickwire/tickwire.tgz")], {
      encoding: "utf8",
    });
    const files = listing
      .trim()
      .split("\n")
      .map((path) => relative("package", path));
    assert.deepEqual(
      files.filter((file) => !used.has(file)),
      [],
    );
    assert.deepEqual(
      Object.keys(manifest.dependencies).filter(
        (name) => ![...imported].some((path) => path.startsWith(name)),
      ),
      [],
    );
  });

  it("has a README whose links lead to its own headings", () => {
    const readme = readFileSync(join(home, "README.md"), "utf8");
    const anchors = [...readme.matchAll(/^#+ (.*)/gm)].map(
      ([, title]) =>
        `#${title
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-")}`,
    );
    const links = [...readme.matchAll(/\]\((?!https:)([^)]*)\)/g)].map(([, target]) => target);
    assert.ok(links.length > 0);
    assert.deepEqual(
      links.filter((link) => !anchors.includes(link)),
      [],
    );
  });
});
