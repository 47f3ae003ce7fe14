import type { Described, Description } from "../description.js";
import type { Rules, World } from "./rules.js";

export interface HostOptions<D extends Description = Description> {
  /** The name by which clients join. */
  game: string;
  schema: D;
  /** Called when a room opens. */
  create(world: World<Described<D>>): Rules<Described<D>>;
  /** With the role `host`, for a server that has a secret. A function is asked anew for each connection. */
  token?: string | (() => string | Promise<string>) | undefined;
  /** Players per room. Default 64. */
  capacity?: number;
  /** Frames per second. Default 60. */
  tickRate?: number;
  /** Frames per snapshot. Default 3. */
  sendEvery?: number;
  /** How long a seat is held after its connection is lost. Default 20,000. */
  graceMs?: number;
  /** How long a room goes on with nobody in it. Default 0. */
  lingerMs?: number;
  /** How far back `World.rewind` reaches, up to 10,000. Default 500; 0 spares the copy of each snapshot. */
  maxRewindMs?: number;
  /** Told of each room that fails and of each connection that is lost. By default it logs them. */
  onError?(error: Error): void;
}
