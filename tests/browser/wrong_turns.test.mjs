import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { startServer } from "../support/server.mjs";
import { launchBrowser, Tab } from "./browser.mjs";

describe("a visitor", () => {
  let browser;
  let server;
  before(async () => {
    [browser, server] = await Promise.all([launchBrowser(), startServer()]);
  });
  after(() => Promise.all([browser.close(), server.stop()]));

  it("who adds a slash to a page's address still gets there", async (t) => {
    const { page } = await Tab.open(t, browser, `${server.httpUrl}/lab/?room=a`);

    assert.equal(page.url(), `${server.httpUrl}/lab?room=a`);
  });

  it("at an unknown address is shown the way back", async (t) => {
    const { page, problems } = await Tab.open(t, browser, `${server.httpUrl}/no/such/page`);
    assert.equal(await page.getByRole("heading").innerText(), "Page not found");
    assert.deepEqual(
      problems.filter((problem) => !problem.includes("404")),
      [],
    );

    await page.getByRole("link").click();
    await page.waitForURL(`${server.httpUrl}/`, { waitUntil: "commit" });
  });

  for (const feature of ["DecompressionStream", "WebAssembly", "FinalizationRegistry"]) {
    it(`whose browser has no ${feature} is told so`, async (t) => {
      const page = await browser.newPage();
      t.after(() => page.close());
      await page.addInitScript((name) => delete globalThis[name], feature);
      await page.goto(server.httpUrl);

      const notice = await page.getByRole("alertdialog").innerText();
      assert.match(notice, new RegExp(`no ${feature}.*Safari 16\\.4`));
    });
  }
});
