// The body of scripts/check-image. With the argument `starter` it checks that project's Dockerfile instead of ours.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { imageSettings, repository } from "./dockerfile.mjs";
import { buildImage, inside } from "./folder_image.mjs";
import { assertPlayable, freePorts, outputOf, start, untilHealthy } from "./processes.mjs";

/** A copy of the starter, with the package that its Dockerfile asks for. */
function starterIn(workspace) {
  const context = join(workspace, "starter");
  const packages = join(repository, "build/packages");
  const deb = readdirSync(packages).find((name) => name.endsWith(".deb"));
  cpSync(join(repository, "examples/starter"), context, { recursive: true });
  cpSync(join(packages, deb), join(context, "tickwire.deb"));
  return { context, dockerfile: join(context, "Dockerfile"), game: "starter", asset: "/main.js" };
}

async function checkRunning(root, { dockerfile, game, asset }) {
  const image = imageSettings(dockerfile);
  const [port] = await freePorts(1);
  const environment = { ...image.environment, TICKWIRE_HOST: "127.0.0.1", TICKWIRE_PORT: port };
  const contained = (command) => inside(root, command, { user: image.user, environment });
  const isHealthy = async () => (await start(contained(image.healthCheck)).ended) === 0;

  const server = start(contained([...image.entrypoint, ...image.command]));
  await untilHealthy(server, isHealthy);
  assert.match(readFileSync(`/proc/${server.child.pid}/status`, "utf8"), /^Uid:\t[1-9]/m);
  for (const path of ["/", "/tickwire.js", asset]) {
    assert.equal((await fetch(`http://127.0.0.1:${port}${path}`)).status, 200, path);
  }
  await assertPlayable(port, (args) => contained([...image.entrypoint, ...args]), game);
  assert.equal(await server.stop(), 0, server.err);
  assert.equal(await isHealthy(), false);
}

async function megabytes(folder) {
  const bytes = Number.parseInt(await outputOf(["du", "--summarize", "--bytes", folder]), 10);
  return `${(bytes / 1e6).toFixed(1)} MB`;
}

const workspace = mkdtempSync(join(tmpdir(), "tickwire-image-"));
console.error(`==> Building in ${workspace}, which is kept if anything fails`);
const project =
  process.argv[2] === "starter" ? starterIn(workspace) : { game: "arena", asset: "/arena.wasm" };
const root = buildImage(workspace, project);
await checkRunning(root, project);
console.log(`The image works. Its files take ${await megabytes(root)}.`);
console.log(`Debian's base: ${await megabytes(join(workspace, "debian"))}`);
console.log(`The program and its pages: ${await megabytes(join(root, "usr/local"))}`);
rmSync(workspace, { recursive: true });
