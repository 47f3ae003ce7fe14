import assert from "node:assert/strict";
import { test } from "node:test";
import { connect } from "tickwire";
import { eventually } from "../support/server.mjs";
import { launchBrowser, patience, Tab } from "./browser.mjs";
import { startExample } from "./example.mjs";

test("in the football example a player takes a bot's place, runs under each prediction, and hands it back", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const url = await startExample(t, "football");
  const tab = await Tab.open(t, browser, `${url}?name=Ada`);
  const { page, problems } = tab;
  await tab.label(/Ada/);

  const watcher = await connect(url, { game: "football", spectator: true });
  t.after(() => watcher.leave());
  const until = (condition) => eventually(() => condition(watcher.sample()), patience);
  let kicks = 0;
  watcher.on("event", "kick", () => kicks++);
  const ada = await until(({ entities }) => entities.find(({ name }) => name === "Ada"));
  assert.equal(watcher.sample().entities.filter(({ isBot }) => isBot).length, 3);

  await page.getByRole("slider").fill("100");
  await page.getByText("100 ms").waitFor();
  for (const [prediction, key, sign] of [
    ["nothing", "ArrowUp", -1],
    ["the avatar", "ArrowDown", 1],
    ["the world", "ArrowUp", -1],
  ]) {
    await page.getByText(prediction).click();
    await page.keyboard.down(key);
    await until(() => ada.velocity.y * sign > 5);
    await page.keyboard.up(key);
  }
  await until(() => kicks > 0);

  await page.getByText("the avatar").click();
  await page.getByRole("slider").press("ArrowRight");
  await page.reload();
  await page.getByText("125 ms").waitFor();
  assert.equal(await page.locator("#prediction :checked").inputValue(), "avatar");
  assert.deepEqual(problems, []);

  await page.evaluate(async () => (await import("/main.js")).client.leave());
  await until(() => ada.isBot);
});

test("the football example's menu leads to quick play, a ranked match and a private one", async (t) => {
  const browser = await launchBrowser();
  t.after(() => browser.close());
  const url = await startExample(t, "football");
  const tabs = await Promise.all([Tab.open(t, browser, url), Tab.open(t, browser, url)]);
  const [ada, bob] = tabs.map(({ page }) => page);
  const click = (page, name) => page.getByRole("button", { name }).click();
  const backToMenu = () => Promise.all([ada, bob].map((page) => click(page, "Menu")));
  const placeOf = async (page) => {
    await page.getByRole("button", { name: "Menu" }).waitFor();
    const look = async () => {
      const { client } = await import("/main.js");
      const team = client.sample().find(client.avatar)?.team;
      return team && { room: client.room.name, avatar: client.avatar, team };
    };
    return eventually(() => page.evaluate(look), patience);
  };

  await click(ada, "Ranked");
  await ada.getByText("1 in the queue").waitFor();
  await click(ada, "Cancel");
  await click(ada, "Ranked");
  await click(bob, "Ranked");
  const rivals = await Promise.all([ada, bob].map(placeOf));
  assert.equal(rivals[0].room, rivals[1].room);
  assert.deepEqual(rivals.map(({ team }) => team).sort(), ["blue", "red"]);
  await bob.reload();
  assert.deepEqual(await placeOf(bob), rivals[1]);
  await backToMenu();

  await click(ada, "Private match");
  const { room } = await placeOf(ada);
  await ada.getByText(`Code ${room}`).waitFor();
  await bob.getByLabel("Code").fill("AAAAAA");
  await click(bob, /^Join$/);
  await bob.getByText("No match has that code.").waitFor();
  await bob.getByLabel("Your name").fill("Bob");
  await bob.getByLabel("Code").fill(room.toLowerCase());
  await click(bob, /^Join$/);
  await tabs[0].label(/Bob/);

  await click(bob, "Menu");
  await click(bob, "Quick play");
  assert.equal((await placeOf(bob)).room, "football");
  assert.deepEqual(
    tabs.flatMap(({ problems }) => problems),
    [],
  );
});
