export interface Vec2 {
  x: number;
  y: number;
}

export interface Vec3 extends Vec2 {
  z: number;
}

export interface Quaternion extends Vec3 {
  w: number;
}

type Stepped = number | boolean | string | Uint8Array;

/** The value of a property. Scalars, integers and angles (in radians) are numbers. */
export type Value = Vec2 | Vec3 | Quaternion | Stepped | readonly Stepped[];

/**
 * Tells TypeScript what the server's schema declares:
 *
 *     interface Pong {
 *       entities: { ball: { position: Vec2 }; paddle: { height: number } };
 *       room: { score: number[] };
 *       input: { move: number };
 *       events: { goal: { player: number } };
 *     }
 *
 * A property named `id`, `kind`, `teleports` or `__proto__` is spelled with a `$` in front.
 */
export interface Game {
  entities: object;
  room?: object;
  input?: object;
  events?: object;
}

/** For code that works with whichever game it joins. */
export interface AnyGame {
  entities: Record<string, Record<string, Value | undefined>>;
  room: Record<string, Value | undefined>;
  input: Record<string, Value>;
  events: Record<string, Record<string, Value | undefined>>;
}

/** One of a game's entities. Comparing `kind` narrows it to that kind's properties. */
export type Entity<G extends Game = AnyGame, K extends keyof G["entities"] = keyof G["entities"]> = {
  [Name in K]: {
    /** Never reused in a room. */
    readonly id: number;
    readonly kind: Name;
    /** Goes up when the entity jumps instead of gliding: the time to cut a trail or snap a camera. */
    readonly teleports: number;
  } & Readonly<G["entities"][Name]>;
}[K];

/** One of a game's events. Comparing `kind` narrows it to that kind's properties. */
export type GameEvent<G extends Game = AnyGame, K extends keyof G["events"] = keyof G["events"]> = {
  [Name in K]: { readonly kind: Name } & Readonly<G["events"][Name]>;
}[K];

/** The names of the input's booleans. */
export type Button<G extends Game = AnyGame> = {
  [Name in keyof G["input"]]-?: boolean extends G["input"][Name] ? Name & string : never;
}[keyof G["input"]];

/** What to draw now. The scene, its lists, its entities and their vectors are updated in place. */
export interface Scene<G extends Game = AnyGame> {
  /** The moment of the server's timeline that is shown, in frames. */
  readonly time: number;
  /** Whether `time` jumped in this frame, as after a long stall or a restart: the moment to cut trails. */
  readonly resynced: boolean;
  /** True for the first scene after the room lost its server and went back to its last checkpoint. */
  readonly rolledBack: boolean;
  /** Likewise, if its game started afresh instead. */
  readonly restarted: boolean;
  readonly room: Readonly<G["room"]>;
  /** In ascending order of id. An entity is the same object for as long as it stays in the scene. */
  readonly entities: readonly Entity<G>[];
  /** Those of `entities` that the previous scene lacked: they are new, or have come into view. */
  readonly spawned: readonly Entity<G>[];
  /** Those that the previous scene had and this one lacks, as they were last drawn. */
  readonly despawned: readonly Entity<G>[];
  /**
   * In a game with a view, those that have gone out of it are listed here instead. So are those that vanished
   * while snapshots were skipped, since nothing says what became of them.
   */
  readonly leftView: readonly Entity<G>[];
  /** The server's events that the timeline has reached since the previous scene, in order. Yours to keep. */
  readonly events: readonly GameEvent<G>[];
  /** Some before these will never come, since too many waited or the room began a new epoch. */
  readonly eventsLost: boolean;
  find(id: number): Entity<G> | undefined;
}
