import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { appendFileSync, mkdirSync, symlinkSync, truncateSync, writeFileSync } from "node:fs";
import { get } from "node:http";
import { dirname, join } from "node:path";
import { test } from "node:test";
import { gunzipSync } from "node:zlib";
import { temporaryFolder } from "../../support/folder.mjs";
import { startCommand, trackServer } from "../../support/server.mjs";
import { PlainClient, serveDuring } from "../harness.mjs";
import { request } from "./request.mjs";

const gzip = { "Accept-Encoding": "gzip" };
const browser = { Accept: "text/html,*/*;q=0.8" };

async function serveFiles(t, files, threads = 2) {
  const folder = join(temporaryFolder(t), "web");
  for (const [name, contents] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), contents);
  }
  const server = await serveDuring(t, ["--web", folder, "--threads", String(threads)]);
  return { folder, server, url: server.httpUrl };
}

test("a range gets just its bytes, also past 4 GB", async (t) => {
  const song = randomBytes(100_000);
  const { folder, url } = await serveFiles(t, { "song.mp3": song, "film.mp4": "" });
  truncateSync(join(folder, "film.mp4"), 5e9);
  appendFileSync(join(folder, "film.mp4"), "The end");

  const part = await request(`${url}/song.mp3`, { Range: "bytes=1000-59999" });
  assert.equal(part.status, 206);
  assert.ok(part.body.equals(song.subarray(1000, 60_000)));
  const stale = await request(`${url}/song.mp3`, { Range: "bytes=1000-", "If-Range": '"old"' });
  assert.ok(stale.body.equals(song));
  assert.equal((await request(`${url}/song.mp3`, { "If-Match": '"old"' })).status, 412);

  for (const Range of ["bytes=-7", "bytes=5000000000-"]) {
    const { headers, body } = await request(`${url}/film.mp4`, { Range });
    assert.equal(headers["content-range"], "bytes 5000000000-5000000006/5000000007");
    assert.equal(String(body), "The end");
  }
  assert.equal((await request(`${url}/film.mp4`, {}, "HEAD")).headers["content-length"], "5000000007");
});

test("a script is gzipped for all who ask at once, and afresh when it changes", async (t) => {
  const script = Array.from({ length: 100_000 }, (_, i) => `call(${i});`).join("\n");
  const { folder, url } = await serveFiles(t, { "main.js": script });

  const answers = await Promise.all([1, 2, 3].map(() => request(`${url}/main.js`, gzip)));
  for (const { headers, body } of answers) {
    assert.deepEqual([headers["content-encoding"], headers.vary], ["gzip", "Accept-Encoding"]);
    assert.ok(String(gunzipSync(body)) === script);
  }
  const [packed] = answers;
  const head = await request(`${url}/main.js`, gzip, "HEAD");
  assert.deepEqual(head.headers, packed.headers);

  const plain = await request(`${url}/main.js`);
  assert.ok(String(plain.body) === script);
  assert.notEqual(plain.headers.etag, packed.headers.etag);

  const again = () => request(`${url}/main.js`, { ...gzip, "If-None-Match": packed.headers.etag });
  assert.equal((await again()).status, 304);
  appendFileSync(join(folder, "main.js"), "more();");
  assert.ok(String(gunzipSync((await again()).body)) === `${script}more();`);
});

test("a file that gzip would not shrink is sent as it is", async (t) => {
  const files = { "noise.bin": randomBytes(50_000), "tiny.js": Buffer.from("go();") };
  const { url } = await serveFiles(t, files);

  for (const [name, contents] of Object.entries(files)) {
    const { headers, body } = await request(`${url}/${name}`, gzip);
    assert.equal(headers["content-encoding"], undefined);
    assert.equal(headers.etag, (await request(`${url}/${name}`)).headers.etag);
    assert.ok(body.equals(contents));
  }
});

test("a folder's address gains its slash, and an app's routes leave the server's own alone", async (t) => {
  const { url } = await serveFiles(t, { "index.html": "app", "level 1/index.html": "level" });

  const level = await fetch(`${url}/level%201?room=a%20b`);
  assert.deepEqual([level.url, await level.text()], [`${url}/level%201/?room=a%20b`, "level"]);
  assert.equal(String((await request(`${url}/lobby/7`, browser)).body), "app");
  assert.equal(String((await request(`${url}/rooms`, browser)).body), '{"rooms":[]}');
  assert.equal((await request(`${url}/ws`, browser)).status, 426);
});

test("hidden files and those outside the folder stay private, however they are asked for", async (t) => {
  const secret = "secret ".repeat(100);
  const hidden = [".env", ".git/index.html", ".well-known/.key", "../out.txt", "../index.html"];
  const { folder, url } = await serveFiles(t, {
    "index.html": "app",
    ".well-known/security.txt": "contact",
    ...Object.fromEntries(hidden.map((name) => [name, secret])),
  });
  symlinkSync("../..", join(folder, ".well-known/up"));
  symlinkSync("../out.txt", join(folder, "404.html"));

  assert.equal(String((await request(`${url}/.well-known/security.txt`)).body), "contact");
  for (const path of [
    ...hidden,
    ".git",
    "%2eenv",
    ".well-known/../.env",
    ".well-known/%2e%2e%2f%2e%2e/out.txt",
    ".well-known/up",
    ".well-known/up/out.txt",
    `${dirname(folder)}/out.txt`,
  ]) {
    for (const headers of [browser, gzip, { Range: "bytes=0-" }]) {
      const { status, body } = await request(`${url}/${path}`, headers);
      assert.deepEqual([status, body.includes("secret")], [404, false], path);
    }
  }
});

test("a game goes on beside a download that is read, and one that is not", async (t) => {
  const { folder, server, url } = await serveFiles(t, { "film.mp4": "" }, 1);
  truncateSync(join(folder, "film.mp4"), 1e12);
  const player = await PlainClient.join(server);
  const download = async () => (await once(get(`${url}/film.mp4`), "response"))[0];
  const downloads = [await download(), (await download()).resume()];

  await player.receive(3);
  for (const download of downloads) {
    assert.deepEqual([download.statusCode, download.destroyed], [200, false]);
    download.destroy();
  }
});

test("only a server with a page warns that the client is missing", async (t) => {
  const logsWith = async (flags) => {
    const server = await startCommand("serve", flags, { executable: trackServer });
    await server.stop();
    return server.logs;
  };

  assert.doesNotMatch(await logsWith([]), /warning/);
  assert.match(await logsWith(["--web", temporaryFolder(t)]), /tickwire\.js cannot be served/);
});
