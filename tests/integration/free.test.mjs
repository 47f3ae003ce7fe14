import assert from "node:assert/strict";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { eventually } from "../support/server.mjs";
import { assertFails, launch, serveDuring } from "./harness.mjs";

function schemaFile(t, ship) {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const file = join(folder, "ships.json");
  writeFileSync(file, JSON.stringify({ version: 1, entities: { ship } }));
  return file;
}

test("bots wander in the game free, slow down when corrected, and are seen by watch", async (t) => {
  // Bots set out at a tenth of the range a second.
  const ship = { properties: { position: { type: "vec2", min: -100, max: -20 } }, topSpeed: 3 };
  const server = await serveDuring(t, ["--schema", schemaFile(t, ship)]);
  const inRoom = [server.wsUrl, "--game", "free", "--room", "sea", "--seconds", "600"];
  const bots = launch(["bots", ...inRoom, "--count", "2", "--json"]);
  const watch = launch(["watch", ...inRoom]);

  const rows = () =>
    watch.out
      .split("\n")
      .slice(1, -1)
      .map((row) => row.split(",").map(Number));
  const hasTravelled = (id) => {
    const path = rows().filter(([, entity]) => entity === id);
    return path.some(([, , x, y]) => Math.hypot(x - path[0][2], y - path[0][3]) > 6);
  };
  await eventually(() => hasTravelled(1) && hasTravelled(2), { intervalMs: 200 });
  for (const run of [bots, watch]) run.child.kill("SIGINT");
  await Promise.all([bots.ended, watch.ended]);

  const { connected, disconnects, corrections } = JSON.parse(bots.out);
  assert.deepEqual([connected, disconnects], [2, 0]);
  assert.ok(corrections >= 2 && corrections <= 8, bots.out);
});

test("a mistake in the schema file stops the server, with its place and cause", async (t) => {
  const file = schemaFile(t, { properties: { position: "vector" } });
  await assertFails(
    launch(["serve", "--port", "0", "--schema", file]),
    /ships\.json: entities\.ship\.properties\.position: must be one of .*, not "vector"/,
  );
});
