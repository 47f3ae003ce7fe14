import * as check from "./checks.js";
import { type Closure, ConnectionError } from "./connection/closure.js";
import { Connection } from "./connection/connection.js";
import { routeUrl } from "./connection/http.js";
import { followPage } from "./connection/page.js";
import { facadeOf } from "./facade.js";
import type { NetworkConditions } from "./network.js";
import type { ClientOptions } from "./options.js";
import { Owned, type OwnedEntity, type UploadOptions } from "./owned.js";
import type { AnyPrediction, Prediction, WorldPrediction } from "./prediction.js";
import type { RequestOptions } from "./requests.js";
import { type Topic, topics } from "./scene/listeners.js";
import type { Smoothing } from "./scene/smoothing.js";
import type {
  AnyGame,
  Button,
  Entity,
  Game,
  GameEvent,
  RequestName,
  RequestPart,
  Scene,
  Vec2,
} from "./schema/game.js";
import type { RoomInfo } from "./schema/schema.js";
import { type ClientStats, type ConnectionState, Core, type StateChange } from "./wasm/core.js";
import { loadEngine } from "./wasm/engine.js";

/** How far ahead a frame may be sampled, as for the moment at which a headset will show it. */
const maxLeadMs = 1000;

/** What `Client.on` can listen for, and what the listener is given. */
export interface ClientEvents {
  /** The connection has ended for good, whichever side ended it. A listener that comes too late is still told. */
  close: Closure;
  /** `client.state` has changed. */
  state: StateChange;
  /** `client.avatar` has changed. */
  avatar: number;
}

const clientTopics = ["close", "state", "avatar"] as const;

type KindName<G extends Game> = keyof G["entities"] & string;

/** The names of the properties of any of the types in the union `T`. */
type Keys<T> = T extends unknown ? keyof T & string : never;

/**
 * What `Client.on` tells of the room, as it arrives: with the newest values, and with no call to `sample`. The
 * objects are never modified, so you may keep them.
 */
export interface Listeners<
  G extends Game = AnyGame,
  Kind extends KindName<G> = KindName<G>,
  EventKind extends keyof G["events"] = keyof G["events"],
> {
  /** An entity is new, or has become visible. A new listener is first told of every entity that exists. */
  add(entity: Entity<G, Kind>): void;
  /** `changed` names the properties whose values differ. The others keep their identity. */
  change(entity: Entity<G, Kind>, changed: readonly Keys<G["entities"][Kind]>[]): void;
  /** Gets the entity's last values. One that is not destroyed is hidden or out of view, and may come back. */
  remove(entity: Entity<G, Kind>, isDestroyed: boolean): void;
  /** A new listener is first told of the room as it is, with all properties counted as changed. */
  room(room: Readonly<G["room"]>, changed: readonly Keys<G["room"]>[]): void;
  /** Comes after the changes that arrived with it. */
  event(event: GameEvent<G, EventKind>): void;
  /** Some events will never be delivered, because too many were waiting or the room began a new epoch. */
  eventsLost(): void;
}

/** A seat, or a spectator's place, in one room. */
export interface Client<G extends Game = AnyGame> {
  readonly state: ConnectionState;
  readonly room: RoomInfo;
  /** The id of the entity that this player steers, or 0. */
  readonly avatar: number;
  readonly stats: ClientStats;
  /** A secret line of text, for the option `seat` of a later client or process. Empty if there is no seat. */
  readonly seat: string;

  /**
   * What the player holds from now on. Properties that are left out keep their values.
   * Throws a TypeError, and changes nothing, for an unknown property, an unfit value, or a spectator.
   */
  setInput(changes: Partial<G["input"]>): void;

  /** Makes a boolean of the input true for exactly one tick, however short or long the drawn frame is. */
  press(button: Button<G>): void;

  /**
   * Sends an event to the game, which gets it once and in order, even across a resume. Properties that are left
   * out are zero or empty. Throws a TypeError if it is unfit, if too many are unconfirmed, or once closed.
   */
  send<Name extends keyof G["events"] & string>(kind: Name, values?: Partial<G["events"][Name]>): void;

  /**
   * Asks the game, which gets the request once and in order with this player's events, even across a resume.
   * Arguments that are left out are zero or empty. Resolves to the reply once the state that shows its effects has
   * arrived, with no call to `sample`. Rejects with a RequestError if there is no reply, and with a TypeError if
   * the request is unfit, if too many are pending, or for a spectator.
   */
  request<Name extends RequestName<G>>(
    kind: Name,
    args?: Partial<RequestPart<G, Name, "args">>,
    options?: RequestOptions,
  ): Promise<RequestPart<G, Name, "reply">>;

  /**
   * In the game `free`, makes an entity that this player owns. Properties that are left out are zero or empty.
   * Throws a TypeError if it is unfit, if the player may own no more, or in any other game.
   */
  spawn<Name extends keyof G["entities"] & string>(
    kind: Name,
    values?: Partial<G["entities"][Name]>,
    options?: UploadOptions,
  ): OwnedEntity<G["entities"][Name]>;

  /**
   * Where on the ground a client without an avatar looks from, in a game with a view. At first it is the origin.
   * Cheap enough for every frame. Throws a TypeError if it is not finite.
   */
  setCamera(place: Vec2): void;

  /** Replaces the prediction. `undefined` switches it off. */
  setPrediction(prediction: Prediction<G> | WorldPrediction<G> | undefined): void;

  /**
   * What to draw at `nowMs`, which is on the clock of `performance.now()` and `requestAnimationFrame`.
   * Inputs are produced only here, so a player who is not drawing stands still. A closed client keeps its
   * last scene, which after a kick or the room's closing has the final state and events.
   */
  sample(nowMs?: number): Scene<G>;

  /** Replaces all smoothing settings. Throws, and changes nothing, if one is unfit. */
  setSmoothing(smoothing: Smoothing): void;

  /** Likewise for the simulated network, which `{}` switches off. Messages under way keep their times. */
  setNetwork(network: NetworkConditions): void;

  /** Returns a function that removes the listener. */
  on<Name extends keyof Listeners>(name: Name, listener: Listeners<G>[Name]): () => void;
  /** Listens for one kind of entity. */
  on<Name extends "add" | "change" | "remove", Kind extends KindName<G>>(
    name: Name,
    kind: Kind,
    listener: Listeners<G, Kind>[Name],
  ): () => void;
  /** Listens for one kind of event. */
  on<Kind extends keyof G["events"] & string>(
    name: "event",
    kind: Kind,
    listener: (event: GameEvent<G, Kind>) => void,
  ): () => void;
  /** Listens for one of the room's properties, starting with its present value. */
  on<Key extends keyof G["room"] & string>(
    name: "room",
    property: Key,
    listener: (value: G["room"][Key]) => void,
  ): () => void;
  /** Listens to the connection. */
  on<Name extends keyof ClientEvents>(name: Name, listener: (event: ClientEvents[Name]) => void): () => void;

  /**
   * Closes the client, and gives up its seat. Resolves within 5 s: to true if the game has had every event that
   * `send` accepted, and to false if it may not have. It never rejects.
   */
  leave(): Promise<boolean>;
}

class RoomClient<G extends Game> implements Client<G> {
  readonly #core: Core;
  readonly #connection: Connection;
  readonly #listeners: { [Name in keyof ClientEvents]: Set<(event: ClientEvents[Name]) => void> } = {
    close: new Set(),
    state: new Set(),
    avatar: new Set(),
  };
  /** As last announced. */
  #state: ConnectionState = "connecting";
  #avatar = 0;

  constructor(core: Core, url: string, token: ClientOptions["token"], seatKey: string | undefined) {
    this.#core = core;
    this.#connection = new Connection(core, url, token, () => this.#announceChanges());
    if ("onpagehide" in globalThis) this.#listeners.close.add(followPage(core, this.#connection, seatKey));
    this.#connection.wake();
  }

  get state(): ConnectionState {
    return this.#core.state;
  }

  get room(): RoomInfo {
    return this.#core.room;
  }

  get avatar(): number {
    return this.#core.avatar;
  }

  get stats(): ClientStats {
    return this.#core.stats();
  }

  get seat(): string {
    return this.#core.seat;
  }

  setInput(changes: Partial<G["input"]>): void {
    this.#core.setInput(changes as object);
  }

  press(button: string): void {
    this.#core.press(button);
  }

  send(kind: string, values: object = {}): void {
    this.#core.send(kind, values);
    // Events go out even while no frames are drawn.
    this.#connection.wake();
  }

  async request<Reply>(kind: string, args: object = {}, options: RequestOptions = {}): Promise<Reply> {
    const reply = this.#core.request(kind, args, options, performance.now());
    this.#connection.wake();
    return reply as Promise<Reply>;
  }

  spawn<Values>(kind: string, values: object = {}, options: UploadOptions = {}): OwnedEntity<Values> {
    return facadeOf(new Owned<Values>(this.#core, this.#connection, kind, values, options), "OwnedEntity");
  }

  setCamera(place: Vec2): void {
    this.#core.setCamera(place);
  }

  setPrediction(prediction: AnyPrediction<G> | undefined): void {
    this.#core.setPrediction(prediction as AnyPrediction | undefined);
  }

  setSmoothing(smoothing: Smoothing): void {
    this.#core.setSmoothing(smoothing);
  }

  setNetwork(network: NetworkConditions): void {
    this.#core.setNetwork(network);
  }

  sample(nowMs = performance.now()): Scene<G> {
    // Date.now(), an easy mistake, would make the server seem silent for decades.
    const isPlausible = Number.isFinite(nowMs) && nowMs <= performance.now() + maxLeadMs;
    check.expect(isPlausible, "nowMs", "a time on the clock of performance.now()", nowMs);
    const scene = this.#core.sample(nowMs);
    this.#connection.flush();
    return scene as unknown as Scene<G>;
  }

  on(topic: string, ...rest: unknown[]): () => void {
    const name = check.oneOf(topic, [...clientTopics, ...topics], "the event's name");
    const listeners: Set<unknown> | undefined = this.#listeners[name as keyof ClientEvents];
    const takesFilter = !listeners && name !== "eventsLost";
    const [filter, listener] = takesFilter && typeof rest[0] === "string" ? rest : [undefined, rest[0]];
    check.expect(typeof listener === "function", "the listener", "a function", listener);
    if (!listeners) {
      const remove = this.#core.listeners.add(
        name as Topic,
        filter,
        listener as () => void,
        this.room.schema,
      );
      this.#connection.wake();
      return remove;
    }
    listeners.add(listener);
    if (this.#core.end) this.#announceClose();
    return () => void listeners.delete(listener);
  }

  leave(): Promise<boolean> {
    this.#core.leave(performance.now());
    this.#connection.flush();
    return this.#core.eventsHandled;
  }

  #announceChanges(): void {
    const { state, closure, avatar, end } = this.#core;
    if (avatar !== this.#avatar) this.#announce("avatar", avatar);
    this.#avatar = avatar;
    if (state === this.#state) return;

    this.#state = state;
    this.#announce("state", { state, closure });
    if (end) this.#announceClose();
  }

  /** Each listener runs by itself, so that one which throws disturbs neither the others nor the client. */
  #announce<Name extends keyof ClientEvents>(name: Name, event: ClientEvents[Name]): void {
    const listeners = this.#listeners[name];
    for (const listener of listeners) queueMicrotask(() => listeners.has(listener) && listener(event));
  }

  #announceClose(): void {
    for (const listener of this.#listeners.close) {
      queueMicrotask(() => {
        if (this.#core.end && this.#listeners.close.delete(listener)) listener(this.#core.end.closure);
      });
    }
  }
}

/**
 * Joins a room. `url` is the server's base, such as `ws://127.0.0.1:8080` or a page's `location.origin`.
 * Resolves once the room's state has arrived, so the first scene is whole. Rejects with a ConnectionError if the server cannot be reached or refuses.
 */
export async function connect<G extends Game = AnyGame>(
  url: string | URL,
  options: ClientOptions<G>,
): Promise<Client<G>> {
  const address = routeUrl(url, "ws", "ws").href;
  const engine = await loadEngine();
  const signal = options?.signal;
  if (signal?.aborted) throw signal.reason;
  const core = new Core(engine, options as unknown as ClientOptions);
  const seatKey = options.keepSeat ? `tickwire ${address} ${options.game} ${options.room ?? ""}` : undefined;
  const client: Client<G> = facadeOf(new RoomClient<G>(core, address, options.token, seatKey), "Client");
  const cancel = () => client.leave();
  signal?.addEventListener("abort", cancel);
  const refusal = await new Promise<Closure | undefined>((resolve) => {
    // A socket that cannot even be made has closed the client already, which only "close" tells late.
    client.on("close", resolve);
    client.on("state", ({ state }) => state !== "closed" && resolve(undefined));
  });
  signal?.removeEventListener("abort", cancel);
  if (signal?.aborted) throw signal.reason;
  if (refusal) throw new ConnectionError(refusal);
  return client;
}
