import type { Scene } from "tickwire";
import type { Arena, Fighter, Pickup, Wall } from "./game.js";

/** One frame's scene, sorted by kind. */
export class World {
  readonly room: Scene<Arena>["room"];
  readonly walls: Wall[];
  readonly pickups: Pickup[];
  readonly fighters: Fighter[];
  /** The viewer's fighter. A spectator has none. */
  readonly own: Fighter | undefined;

  constructor({ room, entities }: Scene<Arena>, avatar: number) {
    this.room = room;
    this.walls = entities.filter((entity) => entity.kind === "wall");
    this.pickups = entities.filter((entity) => entity.kind === "pickup");
    this.fighters = entities.filter((entity) => entity.kind === "fighter");
    this.own = this.fighter(avatar);
  }

  fighter(id: number): Fighter | undefined {
    return this.fighters.find((fighter) => fighter.id === id);
  }
}
