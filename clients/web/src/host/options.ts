import type { Rules, World } from "../rules/rules.js";
import type { Described, Description } from "../schema/description.js";
import type { QueueDefinition } from "./queues.js";

export interface HostOptions<D extends Description = Description> {
  /** The name by which clients join. */
  game: string;
  schema: D;
  /** Called when a room opens. */
  create(world: World<Described<D>>): Rules<Described<D>>;
  /**
   * A token with the role `host`, required if the server has a secret. A function is called for each
   * connection.
   */
  token?: string | (() => string | Promise<string>) | undefined;
  /** Players per room. Default 64. */
  capacity?: number;
  /** Frames per second. Default 60. */
  tickRate?: number;
  /** Frames per snapshot. Default 3. */
  sendEvery?: number;
  /** How long a seat is held after its connection is lost, up to an hour. Default 20,000. */
  graceMs?: number;
  /** How long an empty room stays open, up to an hour. Default 0. */
  lingerMs?: number;
  /** A join whose token has the `sub` of a player in the room takes that seat over, even from a live connection. */
  oneSeatPerSub?: boolean;
  /**
   * A room that has had a player is saved when it empties or closes, and wakes through `Rules.restore` on the next
   * join. Its time stands still in between. Only `World.deleteRoom` ends it. The server needs `--data`, or NATS.
   */
  persistent?: boolean;
  /** Returns why a room cannot be created with these options, which its creator is told. A plain join gives none. */
  checkOptions?(options: Readonly<Record<string, string>>): string | undefined;
  /** If false, only a back end or a queue creates the game's rooms, and clients join those that exist. */
  clientsCreateRooms?: boolean;
  /** By name, and at most 16. A player who names none waits in the first. */
  queues?: Readonly<Record<string, QueueDefinition>>;
  /** How far back `World.rewind` reaches, up to 10,000. Default 500. At 0, no history is kept. */
  maxRewindMs?: number;
  /** Called when a room fails, a change past a limit is undone, or the connection is lost. By default the errors are logged. */
  onError?(error: Error): void;
}
