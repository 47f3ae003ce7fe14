// Usage: node scripts/lib/build-pages.mjs OUTPUT_DIRECTORY
// Each examples/NAME/web with a body.html becomes a page: that body in examples/web/layout.html, the folder's style
// sheets and images as they are, and NAME.js from its main.ts.
import {
  copyFileSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";

const outdir = process.argv[2];
const pages = readdirSync("examples")
  .map((name) => ({ name, directory: join("examples", name, "web") }))
  .filter(({ directory }) => existsSync(join(directory, "body.html")));

const filesIn = (directory, pattern) =>
  readdirSync(directory)
    .filter((name) => pattern.test(name))
    .sort();

function writePage({ name, directory }) {
  const isFront = name === "arena";
  const parts = {
    name,
    styles: filesIn(directory, /\.css$/)
      .map((file) => `<link rel="stylesheet" href="${file}" />`)
      .join(""),
    body: readFileSync(join(directory, "body.html"), "utf8"),
  };
  const html = readFileSync("examples/web/layout.html", "utf8")
    .replace(`<a href="${isFront ? "./" : name}"`, '$& aria-current="page"')
    .replace(/\$(name|styles|body)/g, (_, part) => parts[part]);
  writeFileSync(join(outdir, `${isFront ? "index" : name}.html`), html);
}

/** Pages share one copy of the client, by a relative URL that also works under a proxy's path prefix. */
const servedClient = {
  name: "served-client",
  setup(bundler) {
    bundler.onResolve({ filter: /^tickwire(\/lobby|\/predict)?$/ }, ({ path }) => ({
      path: `./${path.replace("/", "-")}.js`,
      external: true,
    }));
  },
};

rmSync(outdir, { recursive: true, force: true });
mkdirSync(outdir, { recursive: true });
for (const file of filesIn("clients/web/dist", /^tickwire.*\.js$/)) {
  copyFileSync(join("clients/web/dist", file), join(outdir, file));
}
for (const directory of ["examples/web", ...pages.map((page) => page.directory)]) {
  for (const file of filesIn(directory, /\.(css|svg)$/)) {
    copyFileSync(join(directory, file), join(outdir, file));
  }
}
pages.forEach(writePage);

await build({
  entryPoints: [
    { in: "examples/web/layout.ts", out: "layout" },
    ...pages.map(({ name, directory }) => ({ in: join(directory, "main.ts"), out: name })),
  ],
  outdir,
  bundle: true,
  format: "esm",
  target: "es2022",
  plugins: [servedClient],
  logLevel: "warning",
});
