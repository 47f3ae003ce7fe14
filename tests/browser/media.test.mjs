import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { temporaryFolder } from "../support/folder.mjs";
import { startServer } from "../support/server.mjs";
import { launchBrowser } from "./browser.mjs";

/** A WAV file of 8-bit mono silence. */
function silence(seconds) {
  const rate = 8000;
  const file = Buffer.alloc(44 + seconds * rate, 128);
  file.write("RIFF....WAVEfmt ");
  file.write("data", 36);
  const numbers = {
    4: file.length - 8,
    16: 16, // the size of the format chunk
    20: 0x1_0001, // PCM, one channel
    24: rate,
    28: rate, // bytes a second
    32: 0x8_0001, // one byte a frame, 8 bits a sample
    40: seconds * rate,
  };
  for (const [offset, value] of Object.entries(numbers)) file.writeUInt32LE(value, Number(offset));
  return file;
}

test("a page can seek in its music", async (t) => {
  const folder = temporaryFolder(t);
  writeFileSync(join(folder, "index.html"), "<!doctype html>");
  writeFileSync(join(folder, "music.wav"), silence(600));
  const [browser, server] = await Promise.all([launchBrowser(), startServer(["--web", folder])]);
  t.after(() => Promise.all([browser.close(), server.stop()]));
  const page = await browser.newPage();
  await page.goto(server.httpUrl);

  const reached = await page.evaluate(async () => {
    const music = new Audio("music.wav");
    const event = (name) =>
      new Promise((resolve, reject) => {
        music.addEventListener(name, resolve);
        music.addEventListener("error", () => reject(new Error(music.error.message)));
      });
    await event("loadedmetadata");
    music.currentTime = 500;
    await event("seeked");
    return music.currentTime;
  });
  assert.equal(reached, 500);
});
