// Usage: npm run football [-- FLAGS]
import { launch } from "../launch.mjs";

await launch("football");
