// Usage: npm run football [-- FLAGS]
import { launch } from "../launch.mjs";
import game from "./game.ts";

await launch(game);
