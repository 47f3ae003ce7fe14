// The release as scripts/check-release has built it.
import assert from "node:assert/strict";
import { join, resolve } from "node:path";
import { pathToFileURL } from "node:url";

assert.ok(process.env.RELEASE_TREE, "set RELEASE_TREE to a built checkout of the release");

export const tree = resolve(process.env.RELEASE_TREE);
export const program = join(tree, "build/bin/tickwire");

const load = (path) => import(pathToFileURL(join(tree, "clients/web/dist", path)));
export const { connect, listRooms, loadStep } = await load("index.js");
export const { host } = await load("host/index.js");
