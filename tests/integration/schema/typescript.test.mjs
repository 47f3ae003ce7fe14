import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { inCheckout, tickwire } from "../../command/project.mjs";
import { eventually, program } from "../../support/server.mjs";
import { serveDuring } from "../harness.mjs";
import { compileModules } from "../hosts/samples.mjs";
import { hostAwkwardGame, schema } from "./awkward_game.mjs";
import { printSchema } from "./print.mjs";

const player = `
import { connect, type Described, type Description } from "tickwire";
import type { Arena } from "./arena.js";
import type { Map_2 } from "./map.js";

const schema = ${JSON.stringify(schema)} as const satisfies Description;
type Hosted = Described<typeof schema>;
export const agreesWithTheHost = (printed: Map_2, hosted: Hosted): [Hosted, Map_2] => [printed, hosted];

export const joinArena = (url: string) => connect<Arena>(url, { game: "arena" });

export const cargo: Map_2["events"]["event"] = {
  id64: -(2n ** 63n),
  mood: "1st",
  bag: [{ id: 1, kind: "-", $__proto__: "é", at: { at: { x: 1, y: 2, z: 3 }, _: true } }],
  marks: new Map([['"', [{ x: 1, y: 2 }]]]),
  moods: ["in_play", "in-play"],
  rows: [[1, 2], []],
  tags: ["a"],
  flags: [true],
  blobs: [new Uint8Array([9])],
};

export async function join(url: string) {
  const client = await connect<Map_2>(url, { game: "map" });
  client.setInput({ new: 1 });
  // @ts-expect-error
  void (() => client.send("event", { mood: "sad" }));
  function look() {
    const me = client.sample().find(client.avatar);
    if (me?.kind !== "class" || me.class !== 1) return undefined;
    return [me.$id, me.$kind, me["hit-points"], me.hit_points, me.hitPoints, me["2d"].y];
  }
  return { client, look, reply: await client.request("look-up", cargo) };
}`;

test("the definitions of a hosted game and of a C++ game compile, and a client plays with them", async (t) => {
  const server = await serveDuring(t);
  await hostAwkwardGame(t, server);
  const [node, command] = tickwire;
  const fromNpm = await promisify(execFile)(
    node,
    [command, "schema", server.wsUrl, "--game", "arena", "--language", "typescript"],
    { env: { ...process.env, TICKWIRE_PROGRAM: program } },
  );
  const load = compileModules("printed-schema", {
    "arena.ts": fromNpm.stdout,
    "map.ts": await printSchema(server.wsUrl, "map"),
    "player.ts": player,
  });

  const { join, cargo } = await load("player.js");
  const { client, look, reply } = await join(server.wsUrl);
  t.after(() => client.leave());
  assert.deepEqual(reply, cargo);
  assert.deepEqual(await eventually(look), [7, 'é"', 1, 2, 3, 5]);
});

test("docs/schema-command.md shows what is printed", async (t) => {
  const server = await serveDuring(t);
  const page = readFileSync(inCheckout("docs/schema-command.md"), "utf8");
  assert.equal(/^```typescript\n(.*?)^```/ms.exec(page)[1], await printSchema(server.wsUrl, "free"));
});
