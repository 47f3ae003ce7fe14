// Part of scripts/check-release: the release's clients and host play on today's server.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { outputOf } from "../containers/processes.mjs";
import { serveDuring } from "../integration/harness.mjs";
import { startRelay } from "../support/relay.mjs";
import { eventually } from "../support/server.mjs";
import * as release from "./built_release.mjs";
import { filesUnder, frozen } from "./editions.mjs";
import { sessions } from "./sessions.mjs";

const limit = { timeout: 60_000 };

test("the frozen files are the release's", () => {
  for (const file of filesUnder(frozen)) {
    assert.ok(readFileSync(join(frozen, file)).equals(readFileSync(join(release.tree, file))), file);
  }
});

for (const [name, play] of Object.entries(sessions)) {
  test(`the release plays its session "${name}"`, limit, async (t) => {
    const relay = await startRelay(t, await serveDuring(t));
    await play(relay.wsUrl, { cut: relay.reset });
  });
}

test("the release's `watch` draws the release's bots as they move in the game free", limit, async (t) => {
  const { wsUrl } = await serveDuring(t);
  const run = (command, ...flags) =>
    outputOf([
      release.program,
      command,
      wsUrl,
      "--game",
      "free",
      "--room",
      "free",
      "--seconds",
      "3",
      ...flags,
    ]);

  const [csv, report] = await Promise.all([run("watch"), run("bots", "--count", "2", "--json")]);

  assert.equal(JSON.parse(report).connected, 2);
  const rows = csv
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split(","));
  assert.equal(new Set(rows.map(([, entity]) => entity)).size, 2);
  assert.ok(new Set(rows.map(([, , x]) => x)).size > 20);
});

test("a token that the release has signed lets its client list rooms and join", limit, async (t) => {
  const secret = ["--secret", "a secret that is long enough to need no warning"];
  const { wsUrl } = await serveDuring(t, secret);
  const token = (
    await outputOf([release.program, "token", "--sub", "zoë", "--room", "ours", ...secret])
  ).trim();

  await assert.rejects(release.connect(wsUrl, { game: "arena" }), { code: 4012 });
  const client = await release.connect(wsUrl, { game: "arena", token });
  t.after(() => client.leave());

  const room = await eventually(async () =>
    (await release.listRooms(wsUrl, { token })).find(({ players }) => players),
  );
  assert.deepEqual(room, { game: "arena", name: "ours", players: 1, capacity: 16, locked: false });
});
