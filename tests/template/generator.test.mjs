import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { temporaryFolder } from "../support/folder.mjs";

const generator = fileURLToPath(new URL("../../examples/create-tickwire/create.mjs", import.meta.url));
const create = (cwd, ...args) => spawnSync(process.execPath, [generator, ...args], { cwd, encoding: "utf8" });
const nameIn = (...path) => JSON.parse(readFileSync(join(...path, "package.json"), "utf8")).name;

for (const [folder, name] of [
  ["games/tag", "tag"],
  ["My Café's $HOME", "my-cafe-s-home"],
  ["_Tag", "tag"],
  ["-tag", "tag"],
  ["鬼ごっこ", "my-game"],
]) {
  test(`the folder ${folder} gets the package ${name}, and a cd that a shell can follow`, (t) => {
    const cwd = temporaryFolder(t);
    const [cd] = /cd .*/.exec(create(cwd, "--", folder).stdout);
    const { stdout } = spawnSync("sh", ["-c", `${cd} && cat package.json`], { cwd, encoding: "utf8" });
    assert.equal(JSON.parse(stdout).name, name);
  });
}

test("a dot is the current folder, which may be a new repository", (t) => {
  const cwd = join(temporaryFolder(t), "Tag");
  mkdirSync(join(cwd, ".git"), { recursive: true });
  assert.doesNotMatch(create(cwd, ".").stdout, /cd /);
  assert.equal(nameIn(cwd), "tag");
});

test("with no name and no terminal, it takes a default instead of waiting", (t) => {
  const cwd = temporaryFolder(t);
  assert.match(create(cwd).stdout, /cd my-game/);
  assert.equal(nameIn(cwd, "my-game"), "my-game");
});

for (const [args, complaint] of [
  [["."], /is not empty: it has README\.md/],
  [["README.md"], /README\.md is a file/],
  [["README.md/game"], /not a directory/],
  [["my", "game"], /in quotes/],
  [["--force", "."], /'--force'.*Usage/s],
]) {
  test(`${args.join(" ")} is refused, and nothing is written`, (t) => {
    const cwd = temporaryFolder(t);
    writeFileSync(join(cwd, "README.md"), "mine");
    const { status, stderr } = create(cwd, ...args);
    assert.equal(status, 1);
    assert.match(stderr, complaint);
    assert.deepEqual(readdirSync(cwd), ["README.md"]);
    assert.equal(readFileSync(join(cwd, "README.md"), "utf8"), "mine");
  });
}
