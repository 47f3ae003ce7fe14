import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tickwire";
import { temporaryFolder } from "../support/folder.mjs";
import { eventually } from "../support/server.mjs";
import { launchBrowser, patience, Tab } from "./browser.mjs";
import { startExample } from "./example.mjs";
import { drag, portrait } from "./pages/phone.mjs";

const sight = 11;
const viewport = { width: 260, height: 300 };

/** The newest values of the entities of one kind that a page's client holds. */
function held({ page }, kind) {
  return page.evaluate(async (kind) => {
    const { client } = await import("/main.js");
    const entities = [];
    const stop = client.on("add", kind, (entity) => entities.push(entity));
    // The listener hears of the existing entities in a microtask.
    await Promise.resolve();
    stop();
    return entities;
  }, kind);
}

const heroIn = async (tab, name) => (await held(tab, "hero")).find((hero) => hero.name === name);

test("in the dungeon example, two players shop, and neither is sent the other's bag or a hidden monster", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const url = await startExample(t, "dungeon", ["--data", temporaryFolder(t)]);
  const ada = await Tab.open(t, browser, `${url}?name=Ada`, { viewport });
  await ada.label(/^Ada$/);
  const bob = await Tab.open(t, browser, `${url}?name=<b>Bob`, { viewport });
  await Promise.all([ada.label(/^<b>Bob$/), bob.label(/^Ada$/)]);
  assert.equal((await held(bob, "tile")).length, 3000);

  await ada.page.getByRole("button", { name: "potion" }).click();
  await ada.page.getByText("You bought a potion, and have 15 coins left").waitFor();
  assert.deepEqual(await ada.page.locator("#bag .row").allTextContents(), ["coin × 15", "potion × 1"]);
  await bob.page.getByRole("button", { name: "potion × 2" }).waitFor();
  await bob.page.getByRole("button", { name: "sword" }).click();
  await bob.page.getByText("You need 15 more coins for a sword").waitFor();
  assert.deepEqual((await heroIn(bob, "<b>Bob")).bag, [{ item: "coin", count: 25 }]);
  assert.deepEqual((await heroIn(bob, "Ada")).bag, []);

  // Ada walks east, and finds a monster that was within Bob's range of sight all along, but behind a wall.
  const { id, position } = await heroIn(bob, "<b>Bob");
  const wasNearBob = (monster) =>
    monster.id < id && Math.hypot(monster.position.x - position.x, monster.position.y - position.y) < sight;
  assert.deepEqual([await held(ada, "monster"), await held(bob, "monster")], [[], []]);
  await ada.page.keyboard.down("KeyD");
  await eventually(async () => (await held(ada, "monster")).some(wasNearBob), patience);
  assert.deepEqual([...ada.problems, ...bob.problems], []);
});

test("the dungeon is played by touch, and a hero with an invisible name gets another", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const url = await startExample(t, "dungeon", ["--data", temporaryFolder(t)]);
  const tab = await Tab.open(t, browser, `${url}?name=%E2%80%8B`, portrait);
  await tab.label(/^Hero 1$/);
  await tab.page.getByRole("button", { name: "Drink" }).tap();
  await tab.page
    .getByRole("status")
    .getByText(/no potion/i)
    .waitFor();

  const { x } = (await heroIn(tab, "Hero 1")).position;
  await drag(tab.page, { x: 70, y: 590 }, { x: 120, y: 590 });
  await eventually(async () => (await heroIn(tab, "Hero 1")).position.x > x + 1, patience);
  assert.deepEqual(tab.problems, []);
});

test("the dungeon's heroes keep their bags, and its shop its stock, through a restart", async (t) => {
  const flags = ["--data", temporaryFolder(t)];
  /** Starts the example, and stops it when the subtest ends. */
  const visit = (name, act) =>
    t.test(name, async (run) => {
      const url = await startExample(run, "dungeon", flags);
      const client = await connect(url, { game: "dungeon", joinOptions: { name: "Ada" } });
      await act(client).finally(() => client.leave());
    });

  await visit("before", async (client) => {
    assert.deepEqual(await client.request("buy", { item: "potion" }), { coinsLeft: 15 });
  });
  await visit("after", async (client) => {
    assert.equal(client.sample().room.offers[0].count, 2);
    assert.deepEqual(await client.request("buy", { item: "potion" }), { coinsLeft: 5 });
  });
});
