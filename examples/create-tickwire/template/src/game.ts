// The game as the server hosts it. The page never loads this file, so secrets can live here.
import type { HostOptions } from "tickwire/host";
import { rules } from "./rules.ts";
import { colors, schema } from "./schema.ts";

export default {
  game: "bumpers",
  schema,
  create: rules,
  // The next player gets a new room.
  capacity: colors.length,
  // How long a puck waits for a player who has reloaded the page, or lost the connection.
  graceMs: 10_000,
} satisfies HostOptions<typeof schema>;
