// Usage: npm run dungeon [-- FLAGS]
import { launch } from "../launch.mjs";

await launch("dungeon", ["--data", "build/dungeon-data"]);
