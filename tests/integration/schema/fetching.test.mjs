// How `tickwire schema` gets at the schema of a game that guards its rooms.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { test } from "node:test";
import { connect, listRooms } from "tickwire";
import { host } from "tickwire/host";
import { WebSocketServer } from "ws";
import { temporaryFolder } from "../../support/folder.mjs";
import { create, ServerMessageSchema, Type, toBinary } from "../../support/protocol.mjs";
import { eventually } from "../../support/server.mjs";
import { assertFails, launch, serveDuring } from "../harness.mjs";
import { launchSchema, printSchema } from "./print.mjs";

const printed = /score: number/;

/** Resolves to the calls into the rules so far. */
async function hostDuel(t, server, { admit = (request) => request.accept(), ...options } = {}) {
  const calls = [];
  const hosted = await host(server.wsUrl, {
    game: "duel",
    schema: { entities: {}, room: { score: "integer" } },
    create({ options: { name = "new" } }) {
      calls.push(`create ${name}`);
      return {
        admit(request) {
          calls.push(`admit ${name}`);
          admit(request);
        },
        join: () => void calls.push(`join ${name}`),
      };
    },
    ...options,
  });
  t.after(() => hosted.stop());
  return calls;
}

async function serveWithSecret(t) {
  const secret = ["--secret", randomBytes(32).toString("hex")];
  const server = await serveDuring(t, secret);
  const sign = async (...flags) =>
    (await launch(["token", "--sub", "ann", ...secret, ...flags]).ended).out.trim();
  return { server, sign };
}

test("it enters no match, takes no seat, and leaves no room and no save", async (t) => {
  const data = ["--data", temporaryFolder(t)];
  const server = await serveDuring(t, data);
  const calls = await hostDuel(t, server, { persistent: true });
  assert.match(await printSchema(server.wsUrl, "duel"), printed);
  await eventually(() => /duel\/schema-\d+ closed/.test(server.logs));
  assert.equal((await launch(["saves", "list", ...data]).ended).out, "");

  const player = await connect(server.wsUrl, { game: "duel", room: "duel", create: { name: "match" } });
  t.after(() => player.leave());
  calls.length = 0;
  await printSchema(server.httpUrl, "duel");
  assert.deepEqual(calls, ["create new", "admit new"]);
});

test("it says what a choosy game needs, and passes that on", async (t) => {
  const server = await serveDuring(t);
  await hostDuel(t, server, {
    checkOptions: ({ map }) => (map ? undefined : "choose a map"),
    admit(request) {
      if (request.options.password !== "a=b") return request.refuse("wrong password");
      return request.isSpectator ? request.refuse("no watching") : request.accept();
    },
  });
  const flags = [];
  for (const [advice, ...more] of [
    [/choose a map.*--create/, "--create", "map=ice"],
    [/wrong password.*--option/, "--option", "password=a=b"],
    [/no watching.*--player/, "--player"],
  ]) {
    await assertFails(launchSchema(server.wsUrl, "duel", flags), advice);
    flags.push(...more);
  }
  assert.match(await printSchema(server.wsUrl, "duel", flags), printed);
});

test("with a secret it needs a token, and where no client creates rooms, a room", async (t) => {
  const { server, sign } = await serveWithSecret(t);
  const calls = await hostDuel(t, server, { clientsCreateRooms: false, token: await sign("--role", "host") });
  const headers = { Authorization: `Bearer ${await sign("--role", "backend")}` };
  async function open(name, unlisted) {
    const body = JSON.stringify({ unlisted, options: { name } });
    const answer = await fetch(`${server.httpUrl}/backend/rooms/duel/${name}`, {
      method: "PUT",
      headers,
      body,
    });
    assert.equal(answer.status, 201);
  }
  const token = await sign("--role", "spectator");
  const flags = ["--token", token];

  await assertFails(launchSchema(server.wsUrl, "arena"), /4012.*--token/);
  assert.match(await printSchema(server.wsUrl, "arena", flags), /interface Arena/);

  await open("hidden", true);
  await assertFails(launchSchema(server.wsUrl, "duel", flags), /lets no client create one.*--room/);
  assert.match(await printSchema(server.wsUrl, "duel", [...flags, "--room", "hidden"]), printed);
  assert.match(await printSchema(server.wsUrl, "duel", ["--token", await sign("--room", "hidden")]), printed);

  await open("listed", false);
  await eventually(async () => (await listRooms(server.wsUrl, { game: "duel", token })).length > 0);
  assert.match(await printSchema(server.wsUrl, "duel", flags), printed);
  assert.deepEqual(
    calls.filter((call) => !call.startsWith("create")),
    ["admit hidden", "admit hidden", "admit listed"],
  );
});

test("it opens neither the room that is named nor the room of a token", async (t) => {
  const { server, sign } = await serveWithSecret(t);
  const named = ["--token", await sign(), "--room", "final"];
  await assertFails(launchSchema(server.wsUrl, "arena", named), /no such room/);
  await assertFails(
    launchSchema(server.wsUrl, "arena", ["--token", await sign("--room", "final")]),
    /no such room/,
  );
  assert.doesNotMatch(server.logs, /opened/);
});

test("a mistake on the command line is named", async (t) => {
  const { wsUrl } = await serveDuring(t);
  await assertFails(launchSchema(wsUrl, "chess"), /there is no game 'chess'; this server has: arena/);
  await assertFails(launchSchema(wsUrl, 'a"b'), /--game: a name is/);
  await assertFails(launchSchema(wsUrl, "arena", [], "cobol"), /--language/);
});

test("a name that no real server would send is refused, and no code is printed", async (t) => {
  const mock = new WebSocketServer({ host: "127.0.0.1", port: 0 });
  t.after(() => mock.close());
  await once(mock, "listening");
  for (const property of [
    { name: 'say "hi"', type: Type.BOOL },
    { name: "größe", type: Type.BOOL },
    { name: "mood", type: Type.ENUM, values: ["*/\n"] },
    {
      name: "bag",
      type: Type.LIST,
      fields: [{ type: Type.STRUCT, fields: [{ name: "a\\", type: Type.BOOL }] }],
    },
  ]) {
    const value = { schema: { room: [property] }, tickRate: 60, sendEvery: 3, capabilities: 1n };
    const welcome = toBinary(
      ServerMessageSchema,
      create(ServerMessageSchema, { body: { case: "welcome", value } }),
    );
    mock.once("connection", (socket) => socket.once("message", () => socket.send(welcome)));
    const run = launchSchema(`ws://127.0.0.1:${mock.address().port}`, "duel");
    await assertFails(run, /Welcome is wrong.*a name is/);
    assert.equal(run.out, "");
  }
});
