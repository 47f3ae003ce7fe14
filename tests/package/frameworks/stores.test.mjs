import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { inspect } from "node:util";
import { produce } from "immer";
import { observable } from "mobx";
import { createMutable, createStore } from "solid-js/store/dist/store.js";
import { proxy as svelteState } from "svelte/internal/client";
import { CloseCode, ConnectionError, connect, createInterpolator, createLink } from "tickwire";
import { snapshot, proxy as valtioProxy } from "valtio/vanilla";
import * as vue from "vue";
import { createStore as createZustand } from "zustand/vanilla";
import { eventually, startServer } from "../../support/server.mjs";
import { hostHeroes, schema } from "./heroes.mjs";
import { bundle, recipeFor } from "./pages.mjs";

/** Wraps all that it reaches, but for the built-in classes that no proxy can stand for. */
function deepProxy(value) {
  const isBuiltIn = value instanceof Map || value instanceof Promise || ArrayBuffer.isView(value);
  if (typeof value !== "object" || !value || isBuiltIn) return value;
  return new Proxy(value, { get: (...access) => deepProxy(Reflect.get(...access)) });
}

/** Each puts a value in a store, and returns what the store gives back. */
const stores = {
  "Vue's ref": (value) => vue.ref(value).value,
  "Vue's reactive": (value) => vue.reactive({ value }).value,
  "Vue's readonly": (value) => vue.readonly({ value }).value,
  Svelte: (value) => svelteState({ value }).value,
  "Solid's store": (value) => createStore({ value })[0].value,
  "Solid's mutable store": (value) => createMutable({ value }).value,
  MobX: (value) => observable({ value }).value,
  Valtio: (value) => valtioProxy({ value }).value,
  Zustand: (value) => createZustand(() => ({ value })).getState().value,
  Immer: (value) => produce({}, (draft) => void Object.assign(draft, { value })).value,
  "Object.freeze": Object.freeze,
  "a bare proxy": (value) => new Proxy(value, {}),
  "a deep proxy": deepProxy,
};

let server;
before(async () => {
  server = await startServer();
});
after(() => server?.stop());

async function join(t, options) {
  const client = await connect(server.wsUrl, options);
  t.after(() => client.leave());
  return client;
}

for (const [name, keep] of Object.entries(stores)) {
  describe(`kept in ${name}`, { concurrency: true }, () => {
    it("a client, its scene and its entities stay up to date", async (t) => {
      const heroes = await hostHeroes(t, server);
      const client = keep(await join(t, { game: heroes.game }));
      const scene = keep(client.sample());
      const [hero, room] = [keep(scene.find(client.avatar)), keep(scene.room)];
      const pet = keep(hero.pet);
      assert.deepEqual([client.state, keep(client.room).name, hero.name], ["joined", room.title, "Ann"]);

      const changes = { name: "Bea", level: 2, bag: ["rope"], marks: new Map([["a", 1]]), teleports: 1 };
      Object.assign(heroes.world.at(hero.id), changes, {
        position: { x: 3, y: 4 },
        pet: { name: "Rex", age: 5 },
      });
      heroes.world.room.title = "Dunes";
      await eventually(() => client.sample() && hero.level === 2 && hero.position.x === 3);
      assert.deepEqual(
        [hero.name, hero.teleports, [...hero.bag], hero.marks.get("a"), pet.name, pet.age, room.title],
        ["Bea", 1, ["rope"], 1, "Rex", 5, "Dunes"],
      );

      const [first, second] = [heroes.world.spawn("hero").id, heroes.world.spawn("hero").id];
      const drawUntil = (ids) =>
        eventually(() => {
          client.sample();
          for (const list of ["entities", "spawned", "despawned", "leftView"]) keep(scene[list]);
          return String(scene.entities.map(({ id }) => id)) === String(ids);
        });
      await drawUntil([hero.id, first, second]);
      heroes.world.despawn(first);
      await drawUntil([hero.id, second]);

      assert.equal(await client.leave(), true);
      await keep(heroes.host).stop();
    });

    it("what listeners are told does not disturb them", async (t) => {
      const heroes = await hostHeroes(t, server, { sendEvery: 12 });
      const client = keep(await join(t, { game: heroes.game }));
      const heard = [];
      for (const topic of ["add", "remove"])
        client.on(topic, (hero) => heard.push(`${topic} ${keep(hero).name}`));
      await eventually(() => heard.length === 1);

      const { id } = heroes.world.spawn("hero", { name: "Brief" });
      const { frame } = heroes.world;
      await eventually(() => heroes.world.frame > frame, { intervalMs: 1 });
      heroes.world.despawn(id);
      await eventually(() => heard.length === 3);
      assert.deepEqual(heard, ["add Ann", "add Brief", "remove Brief"]);
    });

    it("an owned entity takes values from the store", async (t) => {
      const client = keep(await join(t, keep({ game: "free", create: {} })));
      const cursor = keep(client.spawn("cursor"));
      cursor.set(keep({ position: { x: 1, y: 2 } }));
      assert.deepEqual({ ...cursor.values.position }, { x: 1, y: 2 });
      await eventually(() => client.sample().find(cursor.id)?.position.y === 2);
      cursor.despawn();
      assert.equal(cursor.id, 0);
    });

    it("an interpolator, a link and an error work", async () => {
      const interpolator = keep(await createInterpolator({ entities: { ball: { height: "scalar" } } }));
      interpolator.push(keep({ frame: 0, entities: [{ id: 1, height: 7 }] }), 0);
      assert.equal(interpolator.sample(500).find(1).height, 7);
      assert.equal(typeof interpolator.stats.delayMs, "number");
      interpolator.dispose();

      const link = keep(await createLink({ latencyMs: 40 }));
      assert.equal(link.arrivalOf(10), 50);
      link.dispose();

      const error = keep(await connect(server.wsUrl, { game: "nothing" }).catch((cause) => cause));
      assert.ok(error instanceof ConnectionError);
      assert.equal(error.code, CloseCode.unknownGame);
    });
  });
}

describe("outside a store", () => {
  it("a scene and its entities can be copied, printed and assigned to like plain objects", async (t) => {
    const heroes = await hostHeroes(t, server);
    const client = await join(t, { game: heroes.game });
    const scene = client.sample();
    const [hero] = scene.entities;
    Object.assign(hero, { name: "Me", teleports: 7, sprite: "knight" });
    scene.events = ["mine"];
    const { entities, events } = structuredClone(scene);
    const { name, teleports, sprite } = entities[0];
    assert.deepEqual([name, teleports, sprite, events], ["Me", 7, "knight", ["mine"]]);
    assert.match(inspect(scene), /kind: 'hero'/);
    assert.equal(client.sample(), scene);
    assert.deepEqual(scene.events, []);
  });
});

describe("stores", () => {
  it("in Vue, give back the same client, scene and entity", async (t) => {
    const client = await join(t, { game: "arena" });
    const scene = client.sample();
    for (const value of [client, scene, scene.room, scene.entities[0]])
      assert.equal(vue.ref(value).value, value);
  });

  it("in Valtio, give a working client in a snapshot", async (t) => {
    const { client } = snapshot(valtioProxy({ client: await join(t, { game: "arena" }) }));
    assert.equal(client.sample().find(client.avatar).kind, "fighter");
  });

  it("may have frozen an entity whose room moves to another schema", async (t) => {
    const old = await hostHeroes(t, server);
    const client = await join(t, { game: old.game });
    const scene = client.sample();
    stores.Immer([scene.entities, scene.room]);

    const entities = { hero: { ...schema.entities.hero, mana: "integer" } };
    await hostHeroes(t, server, {
      game: old.game,
      schema: { entities, room: { ...schema.room, night: "boolean" } },
    });
    await old.host.drain();
    await eventually(() => client.sample().room.night === false);
    assert.deepEqual(
      scene.entities.map(({ name, mana }) => [name, mana]),
      [["Ann", 0]],
    );
  });

  it("render on what listeners assign, as in the recipe for Vue", async (t) => {
    const code = await bundle(recipeFor("vue"), { format: "cjs", external: ["vue"] });
    const module = {};
    new Function("module", "require", code)(module, () => vue);
    const heroes = await hostHeroes(t, server);
    const client = await join(t, { game: heroes.game });
    const scope = vue.effectScope();
    t.after(() => scope.stop());
    let shown;
    scope.run(() => {
      const { state, room, entities } = module.exports.useRoom(client);
      vue.watchEffect(() => {
        shown = `${state.value} ${room.value.round} ${[...entities.values()].map(({ name }) => name)}`;
      });
    });
    await eventually(() => shown === "joined 0 Ann");
    heroes.world.room.round = 1;
    heroes.world.at(client.avatar).name = "Bea";
    await eventually(() => shown === "joined 1 Bea");
    client.leave();
    await eventually(() => shown === "closed 1 Bea");
  });
});
