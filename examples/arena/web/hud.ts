import type { Client, Scene } from "tickwire";
import { showReadings } from "../../web/connection.js";
import { find } from "../../web/dom.js";
import type { Arena } from "./game.js";

export function showHints(spectator: boolean): void {
  find("#playing").hidden = spectator;
  find("#spectating").hidden = !spectator;
}

export function updateHud(client: Client<Arena>, scene: Scene<Arena>): void {
  const fighters = scene.entities.filter((entity) => entity.kind === "fighter");
  const bots = fighters.filter((fighter) => fighter.bot).length;
  showReadings(client, { player: fighters.length - bots, bot: bots });
}
