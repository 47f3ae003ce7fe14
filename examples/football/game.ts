import type { HostOptions } from "tickwire/host";
import { football } from "./rules.js";
import { schema } from "./schema.js";

export default {
  game: "football",
  schema,
  capacity: 4,
  // Time enough for a reload. The footballer stands still meanwhile, and then a bot takes over.
  graceMs: 10_000,
  // One against one, each with a bot for a team-mate.
  queues: { ranked: { teams: ["red", "blue"], teamSize: 1 } },
  create: football,
} satisfies HostOptions<typeof schema>;
