import { readFileSync } from "node:fs";

/** What C++ and TypeScript worlds must both do. tests/unit/match/vectors_test.cpp runs the same. */
export const worlds = JSON.parse(readFileSync(new URL("../vectors/worlds.json", import.meta.url)));
