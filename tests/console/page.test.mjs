// The console's page, in Chromium.
import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:http";
import { after, test } from "node:test";
import { CloseCode, connect } from "tickwire";
import { launchBrowser, Tab } from "../browser/browser.mjs";
import { serveDuring } from "../integration/harness.mjs";
import { hostDuring, playDuring } from "../integration/hosts/hosted_game.mjs";
import { eventually } from "../support/server.mjs";
import { consoleAddress, keyOf } from "./console.mjs";

const browser = await launchBrowser();
after(() => browser.close());
const small = { viewport: { width: 780, height: 500 } };

test("an operator finds a room, sees it live as text, and kicks, locks and closes", async (t) => {
  const server = await serveDuring(t);
  const hosted = await hostDuring(t, server);
  const markup = "<img src=x onerror=f()>";
  const first = await playDuring(t, server, hosted, { joinOptions: { name: markup } });
  const second = await playDuring(t, server, hosted, { joinOptions: { name: "Bo" } });
  const tab = await Tab.open(t, browser, await consoleAddress(server), small);
  const { page } = tab;
  const click = (name) => page.getByRole("button", { name, exact: true }).first().click();

  await page.locator("#hosts").getByText(hosted.game).waitFor();
  assert.ok(await page.getByLabel("Key or token").isHidden());
  assert.equal(page.url(), `${server.httpUrl}/console`);
  await page.getByRole("link", { name: "field" }).click();
  for (const table of ["#players", "#entities"]) await page.locator(table).getByText(markup).waitFor();
  await tab.label(/^<img/);
  assert.equal(await page.locator("main img").count(), 0);

  hosted.world.at(second.avatar.id).coins = 4711;
  await page.locator("#entities").getByText("4711").waitFor();
  second.client.setInput({ move: { x: 1, y: 0 } });
  await page.locator("#costs tbody tr").first().getByText("runner.position").waitFor();
  second.client.setInput({ move: { x: 0, y: 0 } });

  await page.reload();
  await click("Kick");
  await click("Kick the player");
  assert.equal((await first.closed).code, CloseCode.kicked);
  await click("Lock");
  await page.getByRole("button", { name: "Unlock" }).waitFor();
  await assert.rejects(connect(server.wsUrl, { game: hosted.game, room: "field" }), /locked/);

  await page.setViewportSize({ width: 390, height: 700 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 390);
  await click("Close");
  await click("Close the room");
  assert.equal((await second.closed).code, CloseCode.roomClosed);
  await page.getByText("not open").waitFor();
  assert.deepEqual(tab.problems, []);
});

test("the page asks for its credential, and then pages, searches and sorts the rooms", async (t) => {
  const server = await serveDuring(t);
  const { game } = await hostDuring(t, server);
  const rooms = ["r142", ...Array.from({ length: 60 }, (_, index) => `r${100 + index}`)];
  const clients = await Promise.all(rooms.map((room) => connect(server.wsUrl, { game, room })));
  t.after(() => Promise.all(clients.map((client) => client.leave())));
  const tab = await Tab.open(t, browser, `${server.httpUrl}/console`, small);
  const { page } = tab;
  const startsWith = (name) => page.locator("#rooms tbody tr").first().getByText(name).waitFor();

  await page.getByRole("alert").getByText("needs the key").waitFor();
  assert.equal(await page.locator("tbody tr").count(), 0);
  await page.getByLabel("Key or token").fill(await keyOf(server));
  await page.keyboard.press("Enter");

  await page.getByText("1–50 of 60").waitFor();
  await page.getByRole("button", { name: "Next" }).click();
  await startsWith("r150");
  await page.getByRole("button", { name: "Players" }).click();
  await startsWith("r142");
  await page.getByLabel("Find a room").fill("R117");
  await startsWith("r117");
  assert.deepEqual(tab.problems, []);

  await server.stop();
  await page.getByText("Reconnecting").waitFor();
});

test("another site's page can neither connect to the console nor frame it", async (t) => {
  const server = await serveDuring(t);
  const address = await consoleAddress(server);
  const site = createServer((_, response) => response.setHeader("Content-Type", "text/html").end("<p>Hello"));
  await once(site.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    site.close();
    site.closeAllConnections();
  });
  const tab = await Tab.open(t, browser, `http://127.0.0.1:${site.address().port}/`);
  await tab.page.getByText("Hello").waitFor();

  const firstEvent = await tab.page.evaluate(
    (url) =>
      new Promise((resolve) => {
        const socket = new WebSocket(url);
        socket.onopen = socket.onerror = ({ type }) => resolve(type);
      }),
    `${server.wsUrl}/console/ws`,
  );
  assert.equal(firstEvent, "error");
  await tab.page.evaluate((src) => {
    document.body.append(Object.assign(document.createElement("iframe"), { src }));
  }, address);
  await eventually(() => tab.problems.some((problem) => problem.includes("frame-ancestors")));
});
