// Usage: npm run racing [-- FLAGS]
// Bundles the page, serves it with `tickwire serve FLAGS`, and hosts the game there.
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { build } from "esbuild";
import { hostRacing } from "./host.ts";

const outdir = "build/racing";
await build({
  entryPoints: ["examples/racing/page/index.html", "examples/racing/page/main.ts"],
  loader: { ".html": "copy" },
  outdir,
  bundle: true,
  format: "esm",
});

const server = spawn("build/bin/tickwire", ["serve", "--web", outdir, ...process.argv.slice(2)], {
  stdio: ["ignore", "inherit", "pipe"],
});
server.on("close", (code) => process.exit(code ?? 1));
process.on("exit", () => server.kill());
for (const signal of ["SIGINT", "SIGTERM"]) process.on(signal, () => server.kill());

for await (const line of createInterface(server.stderr)) {
  const url = /Open (http:\S+)/.exec(line)?.[1];
  if (url) await hostRacing(url);
  console.error(line);
}
