import { Room } from "@colyseus/core";
import { serve } from "./serve.mjs";

/** It has no state and never ticks, so that what is measured is the joining. */
class Duel extends Room {
  maxClients = 2;
  patchRate = null;
}

await serve({ duel: Duel });
