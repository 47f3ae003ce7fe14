// The C library as a user gets it: installed, and used from C.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { before, describe, it } from "node:test";
import { read, repository } from "../containers/dockerfile.mjs";
import { outputOf, start } from "../containers/processes.mjs";
import * as user from "../install/user.mjs";
import { built, program } from "../support/server.mjs";

const workspace = user.makeWorkspace();
const at = (path) => join(workspace, path);
const library = at("prefix/lib/libtickwire_c.so");
const strict = ["-Wall", "-Wextra", "-pedantic", "-Werror"];
const wordsOf = (text, pattern) => [...text.matchAll(pattern)].map(([, word]) => word).sort();
const functions = wordsOf(read("clients/c/include/tickwire/tickwire.h"), /^TICKWIRE_API [^(]*?(\w+)\(/gm);

describe("the installed C library", () => {
  before(() =>
    outputOf(["cmake", "--install", built(""), "--component", "development", "--prefix", at("prefix")]),
  );

  it("exports the header's functions and nothing else", async () => {
    const symbols = await outputOf(["nm", "--dynamic", "--defined-only", "--just-symbols", library]);
    assert.deepEqual(wordsOf(symbols, /^(.+)$/gm), functions);
  });

  it("needs only the C and C++ runtimes, and no socket, clock or thread of theirs", async () => {
    const needed = wordsOf(await outputOf(["objdump", "-p", library]), /NEEDED\s+(\S+)/g);
    assert.ok(needed.includes("libc.so.6"));
    for (const name of needed) assert.match(name, /^(libc|libm|libstdc\+\+|libgcc_s|ld-linux[\w-]*)\.so/);
    const imported = await outputOf(["nm", "--dynamic", "--undefined-only", "--demangle", library]);
    assert.doesNotMatch(imported, /pthread_create|_M_start_thread|\bsocket\b|clock_gettime|_clock::now/);
  });

  it("draws the same bits as the C++ client, in strict C99", async () => {
    const [source, replay] = [join(repository, "tests/c/replay.c"), at("replay")];
    await outputOf([
      "gcc",
      "-std=c99",
      ...strict,
      `-I${at("prefix/include")}`,
      source,
      library,
      "-o",
      replay,
    ]);
    const options = { encoding: "utf8", maxBuffer: 1 << 27, env: { LD_LIBRARY_PATH: at("prefix/lib") } };
    const input = execFileSync(built("tests/bin/write_transcript"), options);

    const expected = input.split("\n").filter((line) => line.startsWith("sample"));
    const drawn = execFileSync(replay, { ...options, input })
      .trimEnd()
      .split("\n");
    assert.ok(expected.length > 500);
    assert.equal(drawn.length, expected.length);
    for (const [index, line] of expected.entries()) assert.equal(drawn[index], line);
  });

  it("builds the docs' program, which plays the arena or says why it cannot", async (t) => {
    const flags = [`-DCMAKE_PREFIX_PATH=${at("prefix")}`, `-DCMAKE_C_FLAGS=${strict.join(" ")}`];
    const walker = join(
      await user.buildProject(user.copyProject("examples/c", at("walker")), flags),
      "walker",
    );
    const server = await user.serve(t, program);
    const command = [walker, "127.0.0.1", new URL(server.httpUrl).port];
    assert.match(await outputOf(command), /^Ada is at -?[\d.]+, -?[\d.]+$/m);

    const closed = await user.serve(t, program, ["--secret", "a secret of at least thirty-two bytes"]);
    const refused = start([walker, "127.0.0.1", new URL(closed.httpUrl).port]);
    assert.equal(await refused.ended, 1);
    assert.match(refused.err, /token/);
  });
});

describe("docs/c.md", () => {
  const page = read("docs/c.md");

  it("shows only code that the tests compile", () => {
    const sources = ["main.c", "CMakeLists.txt"].map((name) => read(`examples/c/${name}`));
    const blocks = wordsOf(page, /^```(?:c|cmake)\n(.*?)^```/gms);
    assert.deepEqual(blocks, sources.sort());
  });

  it("lists every function", () => {
    const rows = page
      .slice(page.indexOf("| Prefix | Functions |"))
      .split("\n\n")[0]
      .trim()
      .split("\n")
      .slice(2);
    const listed = rows.flatMap((row) => {
      const [, [prefix], names] = row.split("|").map((cell) => wordsOf(cell, /`(\w+)`/g));
      return names.map((name) => prefix + name);
    });
    assert.deepEqual(listed.sort(), functions);
  });
});
