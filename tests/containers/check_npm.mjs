// The body of scripts/check-npm.
import assert from "node:assert/strict";
import { cpSync, mkdtempSync, readdirSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { eventually } from "../support/server.mjs";
import { repository } from "./dockerfile.mjs";
import { bootstrap, inside } from "./folder_image.mjs";
import { assertPlayable, freePorts, outputOf, start, untilHealthy } from "./processes.mjs";

/** Copies this Node and its npm. Debian's own package of Node would bring in OpenSSL and others that we bundle. */
async function copyNode(root) {
  const libraries = await outputOf(["ldd", process.execPath]);
  assert.doesNotMatch(
    libraries,
    /libnode/,
    "run this with a self-contained Node, such as that of nodejs.org",
  );
  const npm = realpathSync((await outputOf(["sh", "-c", "command -v npm"])).trim());
  cpSync(process.execPath, join(root, "usr/local/bin/node"));
  cpSync(dirname(dirname(npm)), join(root, "usr/local/lib/npm"), { recursive: true });
  for (const name of ["npm", "npx"])
    symlinkSync(`../lib/npm/bin/${name}-cli.js`, join(root, "usr/local/bin", name));
}

const root = mkdtempSync(join(tmpdir(), "tickwire-npm-"));
console.error(`==> Making a bare Debian in ${root}, which is kept if anything fails`);
bootstrap(root);
await copyNode(root);
cpSync(join(repository, "build/packages/npm"), join(root, "app"), { recursive: true });
const tarballs = readdirSync(join(root, "app")).map((name) => `./${name}`);
writeFileSync(join(root, "app/package.json"), "{}\n");
writeFileSync(
  join(root, "app/game.mjs"),
  'export default { game: "empty", schema: { entities: { dot: { position: "vec2" } } }, create: () => ({}) };\n',
);

const [port] = await freePorts(1);
const environment = { HOME: "/root", TICKWIRE_PORT: port, npm_config_offline: "true" };
const contained = (...command) => inside(root, command, { directory: "/app", environment });
const tickwire = (args) => contained("npx", "tickwire", ...args);
const isReady = async () => (await start(tickwire(["health", "--ready"])).ended) === 0;
await outputOf(contained("npm", "install", ...tarballs));

for (const [game, command] of Object.entries({ arena: ["serve"], empty: ["start", "game.mjs"] })) {
  console.error(`==> npx tickwire ${command.join(" ")}`);
  const server = start(tickwire(command));
  await untilHealthy(server, isReady);
  for (const path of ["/", "/tickwire.js", "/console"])
    assert.equal((await fetch(`http://127.0.0.1:${port}${path}`)).status, 200, path);
  await assertPlayable(port, tickwire, game);
  await server.stop();
  await eventually(async () => !(await isReady()));
}
console.log("The server works with only Node.");
rmSync(root, { recursive: true });
