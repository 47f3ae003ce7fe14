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
 *       requests: { rename: { args: { name: string }; reply: { taken: boolean } } };
 *     }
 *
 * A property named `id`, `kind`, `teleports` or `__proto__` is spelled with a `$` in front.
 */
export interface Game {
  entities: object;
  room?: object;
  input?: object;
  events?: object;
  requests?: object;
}

/** For code that works with whichever game it joins. */
export interface AnyGame {
  entities: Record<string, Record<string, Value | undefined>>;
  room: Record<string, Value | undefined>;
  input: Record<string, Value>;
  events: Record<string, Record<string, Value | undefined>>;
  requests?: Record<string, Record<"args" | "reply", Record<string, Value | undefined>>>;
}

export type RequestName<G extends Game> = keyof NonNullable<G["requests"]> & string;

/** The arguments or the reply of one of a game's requests. Either may be left out of the `Game`. */
export type RequestPart<G extends Game, Name extends RequestName<G>, Part extends "args" | "reply"> =
  NonNullable<G["requests"]>[Name] extends Record<Part, infer Values> ? Values : Record<string, never>;

/** One of a game's entities. Comparing `kind` narrows it to that kind's properties. */
export type Entity<G extends Game = AnyGame, K extends keyof G["entities"] = keyof G["entities"]> = {
  [Name in K]: {
    /** Never reused in a room. */
    readonly id: number;
    readonly kind: Name;
    /** Increases when the entity jumps instead of moving smoothly. Cut a trail or snap a camera then. */
    readonly teleports: number;
  } & Readonly<G["entities"][Name]>;
}[K];

type Tabled<Key, T> = [T] extends [string]
  ? string extends T
    ? never
    : Key
  : [T] extends [bigint | Iterable<unknown>]
    ? never
    : Key;

type Column<T> = T extends number | boolean | string
  ? Float64Array
  : T extends Iterable<unknown>
    ? never
    : ColumnsOf<T>;

/** Leaves out strings, bytes, lists, maps and 64-bit integers, but not enums, which are unions of strings. */
type ColumnsOf<T> = { readonly [Key in keyof T as Tabled<Key, T[Key]>]: Column<T[Key]> };

/**
 * All the entities of one kind, shaped like one of them, with an array in place of each number: `position.x[i]` is of
 * the entity `id[i]`. Ids ascend. A boolean is 0 or 1, and an enum is the index of its name.
 */
export type Columns<G extends Game = AnyGame, K extends keyof G["entities"] = keyof G["entities"]> = {
  readonly id: Float64Array;
  readonly teleports: Float64Array;
} & ColumnsOf<G["entities"][K]>;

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
  /** The time shown, in frames on the server's timeline. */
  readonly time: number;
  /** Whether `time` jumped in this frame, as after a long stall or a restart. Cut trails then. */
  readonly resynced: boolean;
  /** True for the first scene after the room lost its server and went back to its last checkpoint. */
  readonly rolledBack: boolean;
  /** True for the first scene after the room lost its server and its game started afresh. */
  readonly restarted: boolean;
  readonly room: Readonly<G["room"]>;
  /** In ascending order of id. An entity is the same object for as long as it stays in the scene. */
  readonly entities: readonly Entity<G>[];
  /** The entities that the previous scene lacked: they are new, or have come into view. */
  readonly spawned: readonly Entity<G>[];
  /** The entities that the previous scene had and this scene lacks. A client gives their last values. */
  readonly despawned: readonly Entity<G>[];
  /**
   * Entities that have left the view or been hidden are listed here and not in `despawned`. So are entities
   * that vanished from a view while snapshots were skipped, since the client cannot tell whether they despawned.
   */
  readonly leftView: readonly Entity<G>[];
  /**
   * The server's events that `time` has reached since the previous scene, in order. The list and its events
   * are not reused, so you may keep them.
   */
  readonly events: readonly GameEvent<G>[];
  /**
   * Some earlier events will never be delivered, because too many were waiting or the room began a new epoch.
   */
  readonly eventsLost: boolean;
  /** An entity of a kind that has columns is brought up to date by this call, and not by `sample`. */
  find(id: number): Entity<G> | undefined;
  /**
   * The entities of a kind that the option `columns` names. The arrays are updated in place, and are replaced when one
   * of those entities spawns or departs, so ask again in each frame. Do not write to them.
   */
  columns<K extends keyof G["entities"] & string>(kind: K): Columns<G, K>;
}
