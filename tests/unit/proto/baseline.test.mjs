import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { cpSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";

const root = fileURLToPath(new URL("../../..", import.meta.url));

/** Runs the linter's check on a copy of proto/ in which client.proto has been edited. */
function checkEdited(t, edit) {
  const copy = mkdtempSync(join(tmpdir(), "tickwire-proto-"));
  t.after(() => rmSync(copy, { recursive: true }));
  cpSync(join(root, "proto"), join(copy, "proto"), { recursive: true });
  const file = join(copy, "proto/tickwire/v1/client.proto");
  writeFileSync(file, edit(readFileSync(file, "utf8")));

  const { scripts } = JSON.parse(readFileSync(join(root, "package.json"), "utf8"));
  const [, command] = /buf (breaking [^&]*)/.exec(scripts.lint);
  const buf = join(root, "node_modules/.bin/buf");
  return spawnSync(buf, command.trim().split(" "), { cwd: copy, encoding: "utf8" });
}

test("the protocol's baseline allows a new field", (t) => {
  const { status, stdout } = checkEdited(t, (text) => text.replace("message Join {", "$& bool novel = 999;"));
  assert.equal(status, 0, stdout);
});

test("the protocol's baseline refuses a renumbered field", (t) => {
  const { status, stdout } = checkEdited(t, (text) => text.replace(/string game = \d+/, "string game = 999"));
  assert.notEqual(status, 0);
  assert.match(stdout, /"game" on message "Join" was deleted/);
});

test("the protocol's baseline refuses two fields that swap their numbers", (t) => {
  const other = { game: "room", room: "game" };
  const swap = (text) => text.replace(/(?<=string )(game|room)(?= =)/g, (name) => other[name]);
  const { status, stdout } = checkEdited(t, swap);
  assert.notEqual(status, 0);
  assert.match(stdout, /on message "Join" changed name from "game" to "room"/);
});
