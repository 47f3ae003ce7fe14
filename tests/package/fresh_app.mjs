import { execFile } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, realpathSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** A copy of app/ outside the checkout, into which npm has installed the tarball. It goes when the process ends. */
export async function installFreshApp() {
  const app = realpathSync(mkdtempSync(join(tmpdir(), "tickwire-app-")));
  process.once("exit", () => rmSync(app, { recursive: true }));
  cpSync(join(root, "tests/package/app"), app, { recursive: true });
  cpSync(join(root, "build/share/tickwire/web/arena.wasm"), join(app, "arena.wasm"));

  // The workspace's copies of the dependencies stand in for a registry.
  const { dependencies = {} } = JSON.parse(readFileSync(join(root, "clients/web/package.json"), "utf8"));
  const packages = [
    join(root, "build/share/tickwire/tickwire.tgz"),
    ...Object.keys(dependencies).map((name) => join(root, "node_modules", name)),
  ];
  const flags = [
    "--offline",
    "--install-links",
    "--ignore-scripts",
    "--no-audit",
    "--cache",
    join(app, ".npm"),
  ];
  await promisify(execFile)("npm", ["install", ...flags, ...packages], { cwd: app });
  return app;
}
