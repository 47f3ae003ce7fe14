import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { randomBytes } from "node:crypto";
import { test } from "node:test";
import { connect, listRooms } from "tickwire";
import { eventually, program, startServer } from "../support/server.mjs";
import { launchBrowser, Tab } from "./browser.mjs";

test("the example pages take a token from their address, and their links keep it", async (t) => {
  const secret = ["--secret", randomBytes(32).toString("hex")];
  const token = execFileSync(program, ["token", ...secret, "--sub", "alice"], { encoding: "utf8" }).trim();
  const [server, browser] = await Promise.all([startServer(secret), launchBrowser()]);
  const other = await connect(server.wsUrl, {
    game: "arena",
    room: "attic",
    token,
    joinOptions: { bots: "0" },
  });
  t.after(() => {
    other.leave();
    return Promise.all([browser.close(), server.stop()]);
  });
  await eventually(async () => (await listRooms(server.httpUrl, { token })).length > 0);

  const address = `${server.httpUrl}/?room=hall&bots=0`;
  const tab = await Tab.open(t, browser, address, { viewport: { width: 900, height: 700 } });
  const { page } = tab;
  const follow = (name) => page.getByRole("link", { name }).click();
  const isIn = (room) => page.locator(".readings").getByText(`Room ${room}`).waitFor();
  assert.match(await tab.notice(), /Could not join.*token/s);

  await page.goto(`${address}#token=${token}`);
  await isIn("hall");
  await follow("attic");
  await isIn("attic");

  await page.setViewportSize({ width: 400, height: 320 });
  await follow("Lab");
  await page.getByText("One motion").waitFor();
  assert.equal(await page.locator("[aria-current]").innerText(), "Lab");
  await follow("Arena");
  await isIn("");
  assert.equal(await page.getByRole("status").innerText(), "Connected");
  assert.deepEqual(tab.problems, []);
});
