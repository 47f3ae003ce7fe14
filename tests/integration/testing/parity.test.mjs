// The test kit has its own account of what the server does. These scripts hold it to the real one.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { after, before, describe, it } from "node:test";
import { CloseCode } from "tickwire";
import { temporaryFolder } from "../../support/folder.mjs";
import { startServer } from "../../support/server.mjs";
import { launch } from "../harness.mjs";
import { away, back, playOnBoth } from "./both_sides.mjs";

const secret = ["--secret", randomBytes(32).toString("hex")];
const tokens = new Map();
function tokenFor(sub, role) {
  const flags = ["token", ...secret, "--sub", sub, ...(role === "host" ? ["--role", role] : [])];
  if (!tokens.has(sub)) tokens.set(sub, launch(flags).ended);
  return tokens.get(sub).then(({ out }) => out.trim());
}

const idsIn = ({ view }) => view.entities.map(({ id }) => id);

/** Each player has a hero, and the join's options choose groups and what a spectator is granted. */
function heroes(world, log, values = {}) {
  return {
    admit(request) {
      const { groups, seesAll, refuse } = request.options;
      if (refuse) return request.refuse(refuse);
      Object.assign(request, { groups: groups?.split(",") ?? [], seesAll: !!seesAll });
      request.options.title = "guest";
      request.accept();
    },
    join(player) {
      log("join", player.id, player.options, player.claims.sub, player.groups);
      if (!player.options.ghost) player.avatar = world.spawn("hero", values).id;
    },
    leave(player) {
      log("leave", player.id);
      world.despawn(player.avatar);
    },
  };
}

const everyType = {
  scalar: { type: "scalar", precision: 0.25, min: -2, max: 2 },
  flat: "vec2",
  deep: { type: "vec3", precision: 0.5 },
  angle: "angle",
  turn: "quaternion",
  count: { type: "integer", min: 1, max: 9 },
  counts: { type: "integer[]", max: 5 },
  flag: "boolean",
  text: "string",
  data: "bytes",
  wide: "int64",
  suit: { type: "enum", values: ["clubs", "hearts"] },
  pair: { type: "struct", fields: { id: "scalar", n: { type: "integer", max: 3 } } },
  path: { type: "list", of: { type: "vec2", precision: 0.1, max: 4 } },
  marks: { type: "map", of: { type: "struct", fields: { angle: "angle", turn: "quaternion" } } },
};
const turn = { x: 0.1234, y: -0.5678, z: 0.3, w: 0.75 };
const unrounded = {
  scalar: 7.3,
  flat: { x: 1.23456, y: -0.005 },
  deep: { x: 0.74, y: -0.76, z: 100.25 },
  angle: 9.87,
  turn,
  count: 40,
  counts: [-3, 8],
  flag: true,
  text: "h\u00e9 \ud83d",
  data: Uint8Array.of(0, 255),
  wide: -(2n ** 62n),
  suit: "hearts",
  pair: { id: 0.123456, n: 12 },
  path: [{ x: 0.26, y: 9 }],
  marks: new Map([
    ["z", { angle: -4, turn }],
    ["a", { angle: 0.001, turn }],
  ]),
};

describe("the test kit and the server", { concurrency: true }, () => {
  const deployment = { tokenFor };
  const cleanUps = [];
  before(async () => {
    const data = temporaryFolder({ after: (action) => cleanUps.push(action) });
    deployment.server = await startServer([...secret, "--data", data]);
  });
  after(async () => {
    await deployment.server?.stop();
    for (const action of cleanUps) action();
  });

  for (const predicted of [[], ["hero", "thing", "note"]]) {
    it(`round and clamp every type alike, with ${predicted.length} predicted kinds`, async (t) => {
      const secrets = Object.entries(everyType).map(([key, type]) => [
        key,
        { ...(typeof type === "string" ? { type } : type), ownerOnly: true },
      ]);
      const game = {
        game: `values-${predicted.length}`,
        schema: {
          entities: {
            hero: everyType,
            thing: everyType,
            diary: { ...Object.fromEntries(secrets), open: "scalar" },
          },
          room: everyType,
          events: { note: everyType },
          requests: { echo: { args: everyType, reply: everyType } },
          predicted,
        },
        create: (world, log) => ({
          ...heroes(world, log, unrounded),
          handleEvent: (_, event) => log(event),
          handleRequest(_, request) {
            log(request.args);
            request.reply(unrounded);
          },
        }),
      };
      const [, last] = await playOnBoth(t, deployment, game, async (side) => {
        const ann = await side.join();
        await side.join();
        await side.check((world) => {
          for (const values of [{}, unrounded]) {
            world.spawn("thing", values, ann.id);
            world.spawn("diary", { ...values, open: 0.123 }, ann.id);
            world.broadcast("note", values);
          }
          Object.assign(world.room, structuredClone(unrounded));
        });
        ann.send("note", unrounded);
        ann.send("note");
        await side.attempt(ann.request("echo", unrounded));
        await side.check((world) => Object.assign(world.at(3), { scalar: -0.6, path: [], teleports: 2 }));
      });
      assert.deepEqual(last.clients[1].view.room.path, [{ x: 0.3, y: 4 }]);
    });
  }

  it("show each client the same secrets and events", async (t) => {
    const secret = (visibleTo) => ({ type: "scalar", visibleTo });
    const values = { own: 1.234, team: 2.345, seen: 3.456 };
    const properties = {
      own: secret("owner"),
      team: secret("group"),
      seen: secret("canSee"),
      to: "integer[]",
    };
    const kinds = ["hero", "ward", "diary", "monster"];
    const game = {
      game: "secrets",
      schema: {
        entities: Object.fromEntries(kinds.map((kind) => [kind, properties])),
        visibleTo: { hero: "everyone", ward: "group", diary: "owner" },
        events: { say: { text: "string" } },
      },
      create: (world, log) => ({
        ...heroes(world, log, values),
        canSee: (player, { to }) => to.includes(player.id),
        handleEvent(player, { text }) {
          player.groups = [text];
          player.avatar = 6;
          world.sendToGroup(text, "say", { text: `welcome to ${text}` });
        },
      }),
    };
    const [first] = await playOnBoth(t, deployment, game, async (side) => {
      const ann = await side.join({ options: { groups: "red" } });
      const bob = await side.join({ options: { groups: "blue,green" } });
      await side.join({ spectator: true });
      await side.join({ spectator: true, options: { groups: "red", seesAll: "1" } });
      await side.check((world) => {
        for (const kind of kinds)
          world.setGroup(world.spawn(kind, { ...values, to: [bob.id] }, ann.id).id, "red");
        world.broadcast("say", { text: "all" });
        world.send(bob.id, "say", { text: "bob" });
        world.sendToGroup("red", "say", { text: "red" });
      });
      await side.check((world) => {
        for (const entity of world.entities) entity.to = [ann.id];
        world.setGroup(4, "green");
      });
      bob.send("say", { text: "red" });
      await side.check();
      await side.check((world) => {
        world.send(ann.id, "say", { text: "goodbye" });
        world.kick(ann.id, "out");
      });
      await side.check((world) => world.close("é".repeat(100)));
    });
    assert.deepEqual(first.clients.map(idsIn), [
      [1, 2, 3, 4, 5],
      [1, 2, 3, 6],
      [1, 2, 3],
      [1, 2, 3, 4, 6],
    ]);
  });

  for (const strict of [false, true]) {
    it(`cut the same ${strict ? "strict" : "ordinary"} views`, async (t) => {
      const game = {
        game: `view-${strict}`,
        schema: {
          entities: { hero: { position: "vec3" }, rock: { position: "vec3" }, sky: {} },
          view: { radius: 10, strict },
        },
        create: heroes,
      };
      const at = (x, z = 0) => ({ position: { x, y: 50, z } });
      const checks = await playOnBoth(t, deployment, game, async (side) => {
        const ann = await side.join();
        const cameras = [
          await side.join({ options: { ghost: "1" } }),
          await side.join({ spectator: true }),
          await side.join({ spectator: true, options: { seesAll: "1" } }),
        ];
        await side.check((world) => {
          for (const place of [at(10), at(0, 10.5), at(-40), at(-90)]) world.spawn("rock", place);
          world.setAlwaysVisible(5, true);
          world.spawn("sky");
        });
        await side.check((world) => Object.assign(world.at(2), at(10.9)));
        for (const camera of cameras) camera.setCamera({ x: -35, y: 0 });
        await side.check((world) => Object.assign(world.at(ann.avatar), at(-0.2, 1)));
        await side.check((world) => world.despawn(ann.avatar));
      });
      assert.deepEqual(idsIn(checks[1].clients[0]), strict ? [1, 5, 6] : [1, 2, 5, 6]);
    });
  }

  it("hold, clamp and press inputs alike, and answer requests and timers", async (t) => {
    const game = {
      game: "inputs",
      schema: {
        entities: { hero: {} },
        input: { move: { type: "vec2", precision: 0.1, min: -1, max: 1 }, fire: "boolean" },
        requests: { buy: { args: { item: "string" }, reply: { price: "integer" } } },
      },
      create(world, log) {
        let last;
        // A frame's calls have its number before its tick does.
        let ticked = -1;
        return {
          ...heroes(world, log),
          applyInput(_, input) {
            if (input.fire || JSON.stringify(input) !== last) log(input, world.frame > ticked);
            last = JSON.stringify(input);
          },
          async handleRequest(_, { args, reply, fail }) {
            await new Promise((resolve) => setTimeout(resolve, 5));
            if (args.item) reply({ price: 3 });
            else fail("name an item");
          },
          handleTimer: (name, data) => log(name, data, world.frame > ticked),
          tick() {
            ticked = world.frame;
          },
        };
      },
    };
    const checks = await playOnBoth(t, deployment, game, async (side) => {
      const ann = await side.join();
      await side.check();
      ann.setInput({ move: { x: 5, y: 0.26 } });
      await side.check();
      ann.press("fire");
      await side.check();
      for (const item of ["hat", ""]) await side.attempt(ann.request("buy", { item }));
      await side.check((world) => {
        for (const [name, ms] of Object.entries({ c: 200, b: 100, a: 200, gone: 100 }))
          world.setTimer(name, ms, [ms]);
        world.cancelTimer("gone");
      });
      away(ann);
      await side.check();
    });
    assert.deepEqual(checks[1].log.at(-1), [{ move: { x: 1, y: 0.3 }, fire: false }, true]);
  });

  it("seat, refuse and resume the same clients", async (t) => {
    const game = {
      game: "seats",
      capacity: 2,
      graceMs: 600_000,
      schema: { entities: { hero: { isHere: "boolean" } }, events: { say: { text: "string" } } },
      create(world, log) {
        const rules = heroes(world, log);
        const players = new Set();
        return {
          ...rules,
          join: (player) => players.add(player) && rules.join(player),
          leave: (player) => players.delete(player) && rules.leave(player),
          tick() {
            for (const { avatar, isConnected } of players) world.at(avatar).isHere = isConnected;
          },
          handleEvent: ({ id }, { text }) => log(id, text),
        };
      },
    };
    const checks = await playOnBoth(t, deployment, game, async (side) => {
      const ann = await side.join({ sub: "ann" });
      await side.refused({ options: { refuse: "no hats" } });
      const bob = await side.join({ sub: "bob" });
      await side.refused({ sub: "bob" });
      await side.check();
      away(bob);
      await side.check();
      bob.send("say", { text: "from afar" });
      await side.check((world) => world.broadcast("say", { text: "missed" }));
      back(bob);
      await side.check();
      away(bob);
      await side.check((world) => world.setLocked(true));
      const again = await side.join({ sub: "bob" });
      bob.resume();
      await side.check();
      again.send("say", { text: "bye" });
      away(again, "leave");
      await side.check();
      await side.refused();
      await side.join({ spectator: true });
      away(ann);
      await side.check();
      await side.check((world) => world.kick(ann.id, "idle"));
      ann.resume();
      await side.check();
    });
    const { outcomes, clients } = checks.at(-1);
    const { refused, roomFull, roomLocked, seatExpired, replaced, normal } = CloseCode;
    assert.deepEqual(
      [...outcomes, ...clients.map(({ closure }) => closure)].map((each) => each?.code),
      [refused, roomFull, roomLocked, seatExpired, replaced, normal, undefined],
    );
  });

  it("free a seat after its grace time, and keep one seat for a sub", async (t) => {
    const game = { game: "grace", graceMs: 200, oneSeatPerSub: true, schema: { entities: { hero: {} } } };
    const checks = await playOnBoth(t, deployment, { ...game, create: heroes }, async (side) => {
      await side.join({ sub: "ann" });
      const bob = await side.join({ sub: "bob" });
      await side.join({ sub: "ann" });
      away(bob);
      await side.check();
      bob.resume();
      await side.check();
    });
    assert.equal(checks.at(-1).clients[1].closure.code, CloseCode.seatExpired);
  });

  it("restore the same room, and convert it alike to a new schema", async (t) => {
    const create = (world, log) => ({
      ...heroes(world, log),
      save: () => new Set([world.entities.length]),
      restore: (saved, players) =>
        log(
          saved,
          players.map(({ id, avatar, groups }) => [id, avatar, groups]),
          world.metadata,
        ),
    });
    const entities = { hero: {}, thing: everyType, relic: {} };
    const game = { game: "saves", persistent: true, schema: { entities }, create };
    const thing = {
      ...everyType,
      added: "string",
      flat: "vec3",
      count: "int64",
      suit: { type: "enum", values: ["spades", "hearts"] },
      pair: { type: "struct", fields: { n: "integer", more: "boolean" } },
      path: { type: "list", of: "scalar" },
      marks: { type: "map", of: { type: "struct", fields: { angle: "angle" } } },
    };
    const checks = await playOnBoth(t, deployment, game, async (side) => {
      await side.join({ options: { groups: "red" } });
      await side.check((world) => {
        world.spawn("thing", unrounded);
        world.spawn("relic");
        world.setMetadata({ map: "cave" });
      });
      await side.move();
      await side.check();
      await side.check((world) => world.close("for the night"));
      await side.reopen({ ...game, schema: { entities: { thing, hero: {} } } });
      await side.join();
      await side.check();
    });
    assert.equal(checks.at(-1).clients[1].view.entities[0].count, 40n);
  });
});
