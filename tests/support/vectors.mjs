import { readFileSync } from "node:fs";

const read = (name) => JSON.parse(readFileSync(new URL(`../vectors/${name}.json`, import.meta.url)));

/** What C++ and TypeScript worlds must both do. tests/unit/hosting/vectors_test.cpp runs the same. */
export const worlds = read("worlds");

/** What a server and a client must both derive. A draw is `random()` times 2^32, and player 0 is the tick. */
export const prediction = read("prediction");
