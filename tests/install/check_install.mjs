// The body of scripts/check-install. It builds what is committed: a clone with the preset, and FetchContent with
// the default compiler.
import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { pathToFileURL } from "node:url";
import { repository } from "../containers/dockerfile.mjs";
import { outputOf } from "../containers/processes.mjs";
import * as user from "./user.mjs";

const workspace = user.makeWorkspace();
const at = (path) => join(workspace, path);
const url = pathToFileURL(repository).href;

/** Builds a copy of a project that fetches Tickwire, and returns the build tree. */
function buildFetching(project, name, flags = []) {
  const lists = join(user.copyProject(project, at(name)), "CMakeLists.txt");
  writeFileSync(lists, readFileSync(lists, "utf8").replace(/^(?=find_package)/m, user.fetchingLines));
  return user.buildProject(at(name), [`-DTICKWIRE_URL=${url}`, ...flags]);
}

describe("a clone", () => {
  const prefix = at("prefix");

  it("builds and installs, and is then not needed", async () => {
    const clone = user.makeWorkspace();
    const tree = join(clone, "build");
    await outputOf(["git", "clone", url, clone]);
    await outputOf(["cmake", "-S", clone, "--preset", "release"]);
    await outputOf(["cmake", "--build", tree]);
    await outputOf(["cmake", "--install", tree, "--prefix", prefix]);
    assert.equal(await outputOf(["git", "-C", clone, "status", "--porcelain"]), "");
    assert.doesNotMatch(await outputOf(["cmake", "--build", tree]), /Building|Linking/);
    rmSync(clone, { recursive: true });
  });

  it("has headers that each compile alone, without warnings", async () => {
    const strict = ["-std=c++20", "-Wall", "-Wextra", "-Werror", "-fsyntax-only", `-I${prefix}/include`];
    for (const header of user.headersIn(prefix))
      await outputOf(["g++", ...strict, "-include", header, "-xc++", "/dev/null"]);
  });

  it("serves the arena with its pages", (t) => user.assertServesArena(t, join(prefix, "bin/tickwire")));

  it("builds the starter, which plays", async (t) => {
    const project = user.copyProject("examples/starter", at("starter"));
    const tree = await user.buildProject(project, [`-DCMAKE_PREFIX_PATH=${prefix}`]);
    await user.assertStarterPlays(t, join(tree, "starter"));
  });
});

describe("FetchContent", () => {
  let tree;

  it("builds the starter, which plays", async (t) => {
    tree = await buildFetching("examples/starter", "fetching");
    await user.assertStarterPlays(t, join(tree, "starter"));
  });

  it("serves the arena with its pages", (t) =>
    user.assertServesArena(t, join(tree, "_deps/tickwire-build/bin/tickwire")));

  it("leaves the fetched sources as they were", async () => {
    const sources = join(tree, "_deps/tickwire-src");
    assert.equal(await outputOf(["git", "-C", sources, "status", "--porcelain", "--ignored"]), "");
  });

  it("adds nothing to the parent's settings, programs or installation", async () => {
    assert.match(readFileSync(join(tree, "CMakeCache.txt"), "utf8"), /^CMAKE_BUILD_TYPE:STRING=$/m);
    assert.ok(!existsSync(join(tree, "compile_commands.json")));
    assert.deepEqual(readdirSync(join(tree, "_deps/tickwire-build/bin")), ["tickwire"]);

    await outputOf(["cmake", "--install", tree, "--prefix", at("game")]);
    assert.deepEqual(readdirSync(at("game")).sort(), ["bin", "share"]);
    for (const folder of ["bin", "share"]) assert.deepEqual(readdirSync(at(`game/${folder}`)), ["starter"]);
  });

  it("builds the interpolation library alone", async () => {
    const flags = ["-DTICKWIRE_COMPONENTS=interpolation", ...user.without("Boost", "Protobuf")];
    const ballTree = await buildFetching("tests/install/interpolation", "ball", flags);
    assert.equal(await outputOf([join(ballTree, "ball")]), "2\n");
  });
});
