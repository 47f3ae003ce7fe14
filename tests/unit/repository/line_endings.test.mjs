// Git for Windows sets core.autocrlf, which .gitattributes must overrule.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const scripts = [".ci/run", "docker/install", "scripts/lib/common.sh", "scripts/packages/build.txt"];
const fixtures = [
  "docs/images/arena.png",
  "proto/baseline.binpb",
  "tests/unit/checkpoints/stored/room-v1.bin",
  "tests/unit/checkpoints/stored/room-v2.bin",
];
const settings = [
  "core.autocrlf=true",
  "user.name=test",
  "user.email=test@example.com",
  "commit.gpgsign=false",
];

test("a clone with core.autocrlf has LF scripts and intact fixtures", (t) => {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const [origin, clone] = [join(folder, "origin"), join(folder, "clone")];
  const git = (...args) =>
    execFileSync("git", [...settings.flatMap((setting) => ["-c", setting]), ...args], {
      cwd: origin,
      stdio: "pipe",
    });

  for (const file of [".gitattributes", ...scripts, ...fixtures])
    cpSync(join(root, file), join(origin, file));
  // A short recorded message may have no byte that tells Git that it is binary.
  writeFileSync(join(origin, "like-text.bin"), "one\r\ntwo\n");
  git("init");
  git("add", ".");
  git("commit", "--message", "Files");
  git("clone", origin, clone);

  for (const file of scripts) assert.ok(!readFileSync(join(clone, file)).includes("\r"), `${file} has a CR`);
  for (const file of [...fixtures, "like-text.bin"])
    assert.ok(
      readFileSync(join(clone, file)).equals(readFileSync(join(origin, file))),
      `${file} has changed`,
    );
});
