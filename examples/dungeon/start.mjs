// Usage: npm run dungeon [-- FLAGS]
import { launch } from "../launch.mjs";
import game from "./game.ts";

await launch(game, ["--data", "build/dungeon-data"]);
