// Usage: npm run racing [-- FLAGS]
import { launch } from "../launch.mjs";
import { hostRacing } from "./host.ts";

await launch("racing", hostRacing);
