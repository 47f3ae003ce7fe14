import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
import { build } from "esbuild";
import { host } from "tickwire/host";

/** Bundles an example's page, serves it with `tickwire serve` and `flags` and then this process's own, and hosts the game there. */
export async function launch(game, flags = []) {
  const name = game.game;
  const outdir = `build/${name}`;
  await build({
    entryPoints: [`examples/${name}/page/index.html`, `examples/${name}/page/main.ts`],
    loader: { ".html": "copy" },
    outdir,
    bundle: true,
    format: "esm",
  });

  const server = spawn("build/bin/tickwire", ["serve", "--web", outdir, ...flags, ...process.argv.slice(2)], {
    stdio: ["ignore", "inherit", "pipe"],
  });
  server.on("close", (code) => process.exit(code ?? 1));
  process.on("exit", () => server.kill());
  let hosted;
  for (const signal of ["SIGINT", "SIGTERM"]) {
    process.once(signal, async () => {
      // The server keeps the rooms' saves, so it must outlast the host.
      await hosted?.stop().catch(() => {});
      server.kill();
    });
  }

  for await (const line of createInterface(server.stderr)) {
    const url = /Open (http:\S+)/.exec(line)?.[1];
    if (url) hosted = await host(url, game);
    console.error(line);
  }
}
