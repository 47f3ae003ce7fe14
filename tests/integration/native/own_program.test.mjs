// A game's own flags, log lines and metrics, in real programs.
import assert from "node:assert/strict";
import { describe, it } from "node:test";
import { connect } from "tickwire";
import { built, eventually, startCommand } from "../../support/server.mjs";
import { launch } from "../harness.mjs";

const runFlags = (flags, env) => launch(["serve", ...flags], env, built("tests/bin/flags_server")).ended;
const valuesWith = async (flags, env) => / info +(.*)/.exec((await runFlags(flags, env)).err)?.[1];

async function assertRefused(flags, env, status, message) {
  const { code, err } = await runFlags(flags, env);
  assert.equal(err.replace(/ \(see .*/, ""), `flags_server: ${message}\n`);
  assert.equal(code, status);
}

async function serveDojo(t, flags) {
  const server = await startCommand("serve", flags, { executable: built("tests/bin/dojo_server") });
  const clients = [];
  t.after(() => {
    for (const client of clients) client.leave();
    return server.stop();
  });
  async function join(joinOptions, room = "mat") {
    const client = await connect(server.wsUrl, { game: "dojo", room, joinOptions });
    clients.push(client);
    return client;
  }
  return { server, join };
}

describe("a program's flags", () => {
  it("keep their defaults, which --help shows", async () => {
    assert.equal(await valuesWith([]), "true 3 -1 0.05 9.81 go");
    const { out, err } = await runFlags(["--help"]);
    assert.match(out, /--gravity FLOAT=9\.81 .*TICKWIRE_GRAVITY/);
    assert.match(out, /--motto TEXT=go/);
    assert.match(out, /Grip; up to 0\.1/);
    assert.match(out, /Rain; on unless --wet=false/);
    assert.equal(err, "");
  });

  it("are read from the command line, or else from the environment", async () => {
    const flags = ["--laps", "010", "--seed", "-9007199254740993", "--grip", "0.1", "--gravity=-1e3"];
    const env = { TICKWIRE_LAPS: "5", TICKWIRE_WET: "0", TICKWIRE_MOTTO: "a, b" };
    assert.equal(await valuesWith(flags, env), "false 10 -9007199254740993 0.1 -1000 a, b");
    assert.equal(await valuesWith(["--wet=false"]), "false 3 -1 0.05 9.81 go");
  });

  it("refuse a bad value, and name it", async () => {
    for (const [flag, value, cause] of [
      ["--laps", "many", "is not a whole number from 0 up"],
      ["--laps", "-1", "is not a whole number from 0 up"],
      ["--laps", "4294967296", "is out of range"],
      ["--seed", "1.5", "is not a whole number"],
      ["--grip", "0.2", "is not a number up to 0.1"],
      ["--gravity", "nan", "is not a number"],
      ["--gravity", "inf", "is not a number"],
      ["--gravity", "", "is not a number"],
    ])
      await assertRefused([flag, value], {}, 2, `${flag}: '${value}' ${cause}`);
    await assertRefused([], { TICKWIRE_SEED: "x" }, 2, "TICKWIRE_SEED: 'x' is not a whole number");
    await assertRefused(["--wet=damp"], {}, 2, "Could not convert: --wet = damp");
  });

  it("cannot take a name that is in use, or malformed", async () => {
    for (const [name, command] of [
      ["--port", "serve"],
      ["--games", "serve"],
      ["--help", "serve"],
      ["--laps", "serve"],
      ["--nats", "simulation"],
    ]) {
      const message = `the program's flag ${name} needs another name: ${command} already has a flag of that name`;
      await assertRefused([], { FLAG_NAME: name }, 1, message);
    }
    for (const name of ["motto", "--tick_rate", "--Port", "--"]) {
      const rule = "needs a name like --max-speed: lower-case letters, digits and dashes";
      await assertRefused([], { FLAG_NAME: name }, 1, `the program's flag '${name}' ${rule}`);
    }
  });

  it("reach the rules' constructor and the game's capacity", async (t) => {
    const { join } = await serveDojo(t, ["--lives", "7", "--seats", "1", "--games", "dojo"]);
    const client = await join({});
    assert.equal((await eventually(() => client.sample().entities[0])).lives, 7);
    await assert.rejects(join({}), /full/);
  });
});

describe("a flag that adds a game", () => {
  it("is named when it fails, with a bad value and the cause", async () => {
    await assertRefused(["--level", "hard"], {}, 2, "--level: 'hard' is not a number");
    await assertRefused(["--level", "99999999999"], {}, 2, "--level: '99999999999' is out of range");
    await assertRefused(
      [],
      { TICKWIRE_LEVEL: "10" },
      2,
      "TICKWIRE_LEVEL: '10' is refused: there are 9 levels",
    );
    await assertRefused(["--level", "1"], {}, 1, "--level: the disk is full");
  });

  it("takes the place of a built-in flag with the same name", () =>
    assertRefused(["--data", "hard"], {}, 2, "--data: 'hard' is not a number"));
});

describe("a game's log lines", () => {
  it("follow the server's level and format", async () => {
    const levelsAt = async (level) => {
      const { err } = await runFlags(["--log-level", level, "--log-format", "json"]);
      const lines = err.trim().split("\n").map(JSON.parse);
      assert.equal(lines.pop().message, "flags_server: no games today");
      return lines.map((line) => line.level);
    };
    assert.deepEqual(await levelsAt("debug"), ["debug", "info", "warning", "error"]);
    assert.deepEqual(await levelsAt("warning"), ["warning", "error"]);
    assert.deepEqual(await levelsAt("off"), []);
  });

  it("keep a player's text within its line", async (t) => {
    const { server, join } = await serveDojo(t, ["--log-format", "json", "--ranked"]);
    await join({ name: 'é"}\n{} %s' });
    const line = await eventually(() => /^.* joins .*\n/m.exec(server.logs)?.[0]);
    assert.equal(JSON.parse(line).message, 'é"}\\x0a{} %s joins mat, ranked: true');
  });
});

describe("a game's metrics", () => {
  it("cover the rooms of all threads, beside the server's own", async (t) => {
    const { server, join } = await serveDojo(t, ["--threads", "2"]);
    const scrape = async () => (await (await fetch(`${server.adminUrl}/metrics`)).text()).split("\n");
    assert.ok((await scrape()).includes("dojo_fighters 0"));

    for (const room of ["a", "b", "c"]) await join({ belt: "red" }, room);
    await join({ belt: '"} 1\nx' });
    const lines = await scrape();
    for (const line of [
      "# TYPE dojo_joins_total counter",
      'dojo_joins_total{belt="red"} 3',
      'dojo_joins_total{belt="\\"} 1\\nx"} 1',
      "dojo_fighters 4",
      "# TYPE tickwire_gateway_connections gauge",
    ])
      assert.ok(lines.includes(line), line);
  });
});
