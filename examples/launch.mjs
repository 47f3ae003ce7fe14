import { build } from "esbuild";

/** Bundles an example's page, and runs `tickwire start` on its game, with `flags` and then this process's own. */
export async function launch(name, flags = []) {
  const outdir = `build/${name}`;
  await build({
    entryPoints: [`examples/${name}/page/index.html`, `examples/${name}/page/main.ts`],
    loader: { ".html": "copy" },
    outdir,
    bundle: true,
    format: "esm",
  });

  process.env.TICKWIRE_PROGRAM ??= "build/bin/tickwire";
  process.argv.splice(2, 0, "start", `examples/${name}/game.ts`, "--web", outdir, ...flags);
  await import("../clients/web/dist/command/main.js");
}
