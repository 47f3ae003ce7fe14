import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { inCheckout } from "../../command/project.mjs";
import { compile, env } from "../../csharp/runtime.mjs";
import { temporaryFolder } from "../../support/folder.mjs";
import { launch, serveDuring } from "../harness.mjs";
import { hostAwkwardGame } from "./awkward_game.mjs";
import { printSchema } from "./print.mjs";

test("the definitions of hosted and C++ games compile with no warning, and a client plays with them", async (t) => {
  const server = await serveDuring(t);
  await hostAwkwardGame(t, server);
  const folder = temporaryFolder(t);
  const sources = [inCheckout("tests/integration/schema/Player.cs")];
  for (const game of ["map", "arena", "free"]) {
    sources.push(join(folder, `${game}.cs`));
    writeFileSync(sources.at(-1), await printSchema(server.wsUrl, game, [], "csharp"));
  }

  const [runtime, ...program] = await compile(folder, "Player", sources);
  const { code, out, err } = await launch([...program, server.wsUrl], env, runtime).ended;
  assert.equal(code, 0, err);
  assert.deepEqual(out.trimEnd().split("\n"), [
    "-9223372036854775808 InPlay_2 1 _1st p 2 9 b",
    "_1st hall True 7 True 1 2 3 5",
  ]);
});
