// Usage: npm run racing [-- FLAGS]
import { launch } from "../launch.mjs";

await launch("racing");
