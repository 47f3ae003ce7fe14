// The JSON on the console's WebSocket. Bytes are for each second, and a figure that is not known is null.

export type RoomColumn = "name" | "players" | "roundTrip" | "sent" | "received" | "tick";

/** What the page wants to be shown. With a `room` it is that room, and otherwise the overview. */
export interface Selection {
  search: string;
  sort: RoomColumn;
  descending: boolean;
  roomPage: number;
  game: string;
  room: string;
  kind: string;
  entityPage: number;
  playerPage: number;
}

export interface Order {
  action: "kick" | "lock" | "unlock" | "close";
  game: string;
  room: string;
  player?: number;
}

export type Request =
  { type: "signIn"; credential: string } | ({ type: "select" } & Selection) | ({ type: "order" } & Order);

export const pageSize = 50;

export interface Paged<Row> {
  first: number;
  total: number;
  rows: Row[];
}

export interface Traffic {
  connections: number;
  sent: number;
  received: number;
  /** The mean. */
  roundTripMs: number | null;
  longestRoundTripMs: number;
}

/** Of one room, or of the slowest of several. `answerMs` is how long a host takes to answer a turn. */
export interface Timing {
  tickMs: number | null;
  answerMs: number | null;
}

export interface RoomTotals extends Timing {
  rooms: number;
  players: number;
}

export interface Process extends RoomTotals, Traffic {
  name: string;
  role: string;
  threads: number;
  silentThreads: number;
  uptimeSeconds: number;
  cores: number;
  memory: number;
}

export interface Host extends RoomTotals {
  game: string;
  process: string;
  draining: boolean;
}

export interface Room extends Timing, Traffic {
  game: string;
  name: string;
  process: string;
  players: number;
  spectators: number;
  capacity: number;
  locked: boolean;
  unlisted: boolean;
}

export interface Player {
  id: number;
  sub: string;
  name: string;
  avatar: number;
  connected: boolean;
  sent: number;
  received: number;
  roundTripMs: number | null;
}

export interface Overview {
  type: "overview";
  totals: RoomTotals & Traffic;
  processes: Process[];
  hosts: Host[];
  rooms: Paged<Room>;
}

export interface AboutRoom {
  game: string;
  name: string;
}

export interface RoomDetails extends AboutRoom {
  type: "room";
  /** Absent if the room is not open. */
  room?: Room;
  metadata?: { key: string; value: string }[];
  players?: Paged<Player>;
}

export type Point = [
  id: number,
  x: number,
  y: number,
  heading: number | null,
  label: string,
  width?: number,
  height?: number,
];

export interface Kind {
  name: string;
  count: number;
  points: Point[];
}

export interface Entity {
  id: number;
  owner: number;
  cells: string[];
}

export interface RoomState extends AboutRoom {
  type: "state";
  frame: number;
  tickRate: number;
  properties: { names: string[]; values: string[] };
  kinds: Kind[];
  table?: Paged<Entity> & { kind: string; columns: string[] };
}

export interface Cost {
  /** Empty for the room's own properties. */
  kind: string;
  property: string;
  rate: number;
  /** In a keyframe. */
  size: number;
}

export interface RoomCosts extends AboutRoom {
  type: "costs";
  total: number;
  rows: Cost[];
}

export interface Outcome {
  type: "outcome";
  order: string;
  failure?: string;
  /** The room was out of reach, and may have carried the order out all the same. */
  inDoubt?: boolean;
}

export type Message = { type: "signedIn" } | Overview | RoomDetails | RoomState | RoomCosts | Outcome;
