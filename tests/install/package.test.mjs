// Uses the archive that CPack makes of the built tree. scripts/check-install has the ways that compile Tickwire anew.
import assert from "node:assert/strict";
import {
  appendFileSync,
  copyFileSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { basename, join } from "node:path";
import { before, describe, it } from "node:test";
import { read, repository } from "../containers/dockerfile.mjs";
import { outputOf, start } from "../containers/processes.mjs";
import { editionsOfProject } from "../release/editions.mjs";
import { startCommand } from "../support/server.mjs";
import * as user from "./user.mjs";

const workspace = user.makeWorkspace();
const at = (path) => join(workspace, path);
const prefix = at("prefix");
const withPrefix = `-DCMAKE_PREFIX_PATH=${prefix}`;

async function failureOf(command) {
  const run = start(command);
  assert.notEqual(await run.ended, 0, run.out);
  return (run.out + run.err).replace(/\s+/g, " ");
}

/** Writes a folder's CMakeLists.txt, and returns the command that configures it. */
function configuring(folder, lines) {
  writeFileSync(
    join(folder, "CMakeLists.txt"),
    `cmake_minimum_required(VERSION 3.25)\n${lines.join("\n")}\n`,
  );
  return ["cmake", "-S", folder, "-B", `${folder}-build`, withPrefix];
}

/** Builds a copy of one edition of a project, and returns the build tree. */
function buildEdition(path, { root }, flags) {
  return user.buildProject(user.copyProject(path, mkdtempSync(at("project-")), root), [withPrefix, ...flags]);
}

describe("the package, unpacked elsewhere", () => {
  let deb;
  let starterTree;
  before(async () => {
    await outputOf(["cpack", "--config", join(repository, "build/CPackConfig.cmake"), "-B", workspace]);
    const made = (extension) => at(readdirSync(workspace).find((name) => name.endsWith(extension)));
    deb = made(".deb");
    mkdirSync(prefix);
    await outputOf(["tar", "-xf", made(".tar.gz"), "-C", prefix, "--strip-components=1"]);

    await outputOf(["cp", "-r", join(prefix, "share/tickwire/starter"), workspace]);
    starterTree = await user.buildProject(at("starter"), [withPrefix, ...user.without("Boost", "CLI11")]);
  });

  it("serves the arena with its pages", (t) => user.assertServesArena(t, join(prefix, "bin/tickwire")));

  it("names no path of the checkout in its CMake files", () => {
    const folder = join(prefix, "lib/cmake/tickwire");
    for (const name of readdirSync(folder)) {
      assert.ok(!readFileSync(join(folder, name), "utf8").includes(repository), name);
    }
  });

  it("has the npm package and the protocol's definitions", async () => {
    const packed = await outputOf(["tar", "-tf", join(prefix, "share/tickwire/tickwire.tgz")]);
    for (const name of ["LICENSE", "README.md", "dist/index.js"])
      assert.ok(packed.includes(`package/${name}\n`));

    const definitions = join(prefix, "share/tickwire/proto");
    await outputOf(["protoc", "-I", definitions, "-o", at("host.pb"), "tickwire/v1/host.proto"]);
  });

  it("is also a .deb, which depends on the tools and libraries that a game needs", async () => {
    assert.match(
      await outputOf(["dpkg-deb", "--contents", deb]),
      /usr\/lib\/cmake\/tickwire\/tickwire-config/,
    );
    const depends = (await outputOf(["dpkg-deb", "--field", deb, "Depends"])).trim().split(", ");
    for (const name of ["cmake", "esbuild", "libnats-dev", "libnats3.4"])
      assert.ok(depends.includes(name), name);
    assert.doesNotMatch(depends.join(), /boost/);
  });

  it("has headers that include only each other and the standard library", () => {
    const headers = user.headersIn(prefix);
    assert.ok(headers.length > 20);
    for (const header of headers) {
      for (const [, name] of readFileSync(header, "utf8").matchAll(/^#include (.*)/gm)) {
        const isOurs = headers.includes(join(prefix, "include", name.slice(1, -1)));
        assert.ok(isOurs || /^<(\w+|std\w+\.h)>$/.test(name), `${header} includes ${name}`);
      }
    }
  });

  for (const edition of editionsOfProject("tests/install/interpolation")) {
    it(`gives ${edition.name} ball the interpolation library without any other`, async () => {
      const flags = user.without("Boost", "Protobuf", "OpenSSL", "PkgConfig", "spdlog");
      const tree = await buildEdition("tests/install/interpolation", edition, flags);
      assert.equal(await outputOf([join(tree, "ball")]), "2\n");
    });
  }

  for (const edition of editionsOfProject("tests/install/client")) {
    it(`gives ${edition.name} watcher the client without the server's libraries`, async (t) => {
      const tree = await buildEdition(
        "tests/install/client",
        edition,
        user.without("Boost", "spdlog", "CLI11"),
      );
      const server = await user.serve(t, join(starterTree, "starter"));
      assert.match(await outputOf([join(tree, "watcher"), server.wsUrl]), /^I am at [\d.]+, [\d.]+\n$/);
      assert.doesNotMatch(await outputOf(["ldd", join(tree, "watcher")]), /nats|spdlog|cjose|prometheus/);
    });
  }

  it("has no symbol that a user's own Boost could take the place of", async () => {
    const archives = readdirSync(join(prefix, "lib")).filter((name) => name.endsWith(".a"));
    const symbols = [];
    for (const name of archives) {
      const listed = await outputOf(["nm", "--extern-only", "--just-symbols", join(prefix, "lib", name)]);
      symbols.push(listed.split("\n").filter((symbol) => /5boost|^boost_/.test(symbol)));
    }
    assert.ok(archives.includes("libtickwire_boost.a"));
    assert.deepEqual(symbols.flat(), []);
  });

  it("links each library into a shared object, which runs", async (t) => {
    const project = user.copyProject("tests/install/plugin", at("plugin"));
    const sources = [
      "tests/install/interpolation/ball.cpp",
      "tests/install/client/watcher.cpp",
      "examples/starter/main.cpp",
      "examples/starter/game.hpp",
    ];
    for (const source of sources) copyFileSync(join(repository, source), join(project, basename(source)));
    const tree = await user.buildProject(project, [withPrefix, ...user.without("Boost")]);
    const [loader, plugin] = [join(tree, "loader"), (name) => join(tree, `lib${name}.so`)];

    assert.equal(await outputOf([loader, plugin("ball")]), "2\n");
    const server = await startCommand("serve", [], { launcher: [loader], executable: plugin("main") });
    t.after(() => server.stop());
    assert.match(await outputOf([loader, plugin("watcher"), server.wsUrl]), /^I am at /);
  });

  it("gives the test kit to a project that asks for that component alone", async () => {
    const project = user.copyProject("examples/starter", at("kit"));
    await outputOf(
      configuring(project, [
        "project(kit CXX)",
        "find_package(tickwire REQUIRED COMPONENTS testing)",
        "add_executable(kit test.cpp)",
        "target_link_libraries(kit PRIVATE tickwire::testing)",
      ]),
    );
  });

  it("names its components when asked for another", async () => {
    mkdirSync(at("typo"));
    const lines = ["project(typo NONE)", "find_package(tickwire REQUIRED COMPONENTS sever)"];
    const failure = await failureOf(configuring(at("typo"), lines));
    assert.match(failure, /no component 'sever'.*interpolation;client;server;testing/);
  });

  describe("and the starter built against it", () => {
    for (const edition of editionsOfProject("examples/starter")) {
      it(`plays from its build tree, with no corrections: ${edition.name}`, async (t) => {
        const isPackaged = edition.root === repository;
        const tree = isPackaged ? starterTree : await buildEdition("examples/starter", edition, []);
        await user.assertStarterPlays(t, join(tree, "starter"));
      });
    }

    it("passes its test, which needs no server's library", async () => {
      await outputOf(["ctest", "--test-dir", starterTree, "--no-tests=error", "--output-on-failure"]);
      const libraries = await outputOf(["ldd", join(starterTree, "starter_test")]);
      assert.doesNotMatch(libraries, /nats|spdlog|cjose|prometheus/);
    });

    it("serves its own page when installed beside Tickwire", async (t) => {
      await outputOf(["cmake", "--install", starterTree, "--prefix", prefix]);
      const server = await user.serve(t, join(prefix, "bin/starter"));
      await user.assertServes(server, ["/main.js", "/tickwire.js"]);
      const page = await fetch(server.httpUrl);
      assert.match(await page.text(), /<title>Coins/);
      assert.equal(page.headers.get("Content-Security-Policy"), null);
    });

    it("keeps the client when --web names another folder", async (t) => {
      const server = await user.serve(t, join(starterTree, "starter"), ["--web", join(prefix, "include")]);
      await user.assertServes(server, ["/tickwire/main.hpp", "/tickwire.js"]);
    });

    it("counts corrections once the page's rule differs", async (t) => {
      const script = at("starter/page/main.ts");
      writeFileSync(script, readFileSync(script, "utf8").replace("speed = 8", "speed = 12"));
      await outputOf(["cmake", "--build", starterTree]);
      const tab = await user.openStarter(t, join(starterTree, "starter"));
      await user.runIntoCorner(tab);
      await tab.label(/^Corrections: [1-9]/);
    });

    it("follows its page from build to build, and says where the TypeScript is wrong", async (t) => {
      const server = await user.serve(t, join(starterTree, "starter"));
      const statusAfterBuild = async () => {
        await outputOf(["cmake", "--build", starterTree]);
        return (await fetch(`${server.httpUrl}/rules.txt`)).status;
      };
      writeFileSync(at("starter/page/rules.txt"), "Run.");
      assert.equal(await statusAfterBuild(), 200);
      rmSync(at("starter/page/rules.txt"));
      assert.equal(await statusAfterBuild(), 404);

      appendFileSync(at("starter/page/main.ts"), "const = 1;\n");
      assert.match(await failureOf(["cmake", "--build", starterTree]), /main\.ts:\d+:6/);
    });
  });
});

describe("docs/cpp-game.md", () => {
  it("shows the starter whole, and only CMake that the tests run", () => {
    const page = read("docs/cpp-game.md");
    for (const file of [
      "CMakeLists.txt",
      "game.hpp",
      "main.cpp",
      "test.cpp",
      "page/index.html",
      "page/main.ts",
    ]) {
      assert.ok(page.includes(read(`examples/starter/${file}`)), file);
    }
    const projects = ["examples/starter", "tests/install/client", "tests/install/interpolation"];
    const known = [...projects.map((project) => read(`${project}/CMakeLists.txt`)), user.fetchingLines];
    for (const [, block] of page.matchAll(/^```cmake\n(.*?)^```/gms)) {
      assert.ok(
        known.some((text) => text.includes(block)),
        block,
      );
    }
  });
});
