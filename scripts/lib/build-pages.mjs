// Usage: node scripts/lib/build-pages.mjs OUTPUT_DIRECTORY
// Each examples/NAME/web gives its HTML and CSS files as they are, and NAME.js from its main.ts.
import { copyFileSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2];
const pages = readdirSync("examples")
  .map((name) => ({ name, directory: join("examples", name, "web") }))
  .filter(({ directory }) => existsSync(directory));

/** Pages share one copy of the client, by a relative URL that also works under a proxy's path prefix. */
const servedClient = {
  name: "served-client",
  setup(bundler) {
    bundler.onResolve({ filter: /^tickwire$/ }, () => ({ path: "./tickwire.js", external: true }));
  },
};

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
copyFileSync("clients/web/dist/tickwire.js", join(outdir, "tickwire.js"));
for (const directory of ["examples/web", ...pages.map((page) => page.directory)]) {
  for (const file of readdirSync(directory).filter((name) => /\.(html|css|svg)$/.test(name))) {
    copyFileSync(join(directory, file), join(outdir, file));
  }
}

await build({
  entryPoints: pages.map(({ name, directory }) => ({ in: join(directory, "main.ts"), out: name })),
  outdir,
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [servedClient],
  logLevel: "warning",
});
