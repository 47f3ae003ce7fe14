import * as check from "../checks.js";
import { CloseCode, type Closure } from "../connection/closure.js";
import type { Report_Reply, Record as WireRecord } from "../generated/tickwire/v1/host_pb.js";
import { cut } from "../host/limits.js";
import { type Layout, type Layouts, layoutNamed } from "../host/values/layout.js";
import { RequestError, type RequestOptions } from "../requests.js";
import type { GameEvent, Vec2 } from "../schema/game.js";
import type { Members } from "../schema/record.js";
import { keyOf } from "../schema/schema.js";
import type { ClientCheck } from "./client-check.js";
import { received, sent } from "./precision.js";
import type { TestView } from "./test-player.js";
import { type Rights, type Snapshot, Viewer } from "./viewer.js";

/** A client's limit on the events that wait for the server, and on the requests that wait for an answer. */
const maxWaiting = 256;
const dayMs = 24 * 60 * 60 * 1000;
/** What a WebSocket's close frame has space for. */
const reasonBytes = 123;

/** An event, or with its number a request, on its way to the rules. */
export interface Message {
  readonly kind: number;
  readonly values: WireRecord;
  readonly request?: bigint;
}

/** What a client needs of its room. */
export interface RoomLink {
  readonly layouts: Layouts;
  /** Steps the room until the answer has settled, and calls `onTimeout` if it has not after `ms` of the room's time. */
  until<Result>(answer: Promise<Result>, ms: number, onTimeout: () => void): Promise<Result>;
  handle(action: "disconnect" | "resume" | "leave", member: Member): void;
}

interface Caller {
  readonly layout: Layout;
  resolve(reply: Members): void;
  reject(error: RequestError): void;
}

/** Implements `TestPlayer` for any game: one client, with a perfect connection or none. */
export class Member {
  readonly events: GameEvent[] = [];
  closure: Closure | undefined;
  avatar = 0;
  isConnected = true;
  rights: Rights = { id: 0, avatar: 0, groups: [], sight: new Set(), seesAll: false };
  /** What the rules have yet to handle. */
  readonly outbox: Message[] = [];

  readonly #link: RoomLink;
  readonly #tryOnClient: ClientCheck;
  readonly #viewer = new Viewer();
  readonly #callers = new Map<bigint, Caller>();
  readonly #presses = new Set<string>();
  /** What has arrived for the client while it was away. */
  readonly #missed: (() => void)[] = [];
  #held: Members = {};
  #heldRecord: WireRecord;
  #lastRequest = 0n;
  #view: (() => TestView) | undefined;

  constructor(
    link: RoomLink,
    tryOnClient: ClientCheck,
    readonly join: {
      readonly options: Record<string, string>;
      readonly claims: Record<string, string>;
      readonly spectator: boolean;
      readonly lagFrames: number;
    },
  ) {
    this.#link = link;
    this.#tryOnClient = tryOnClient;
    this.#heldRecord = sent(link.layouts.input, {}, "the input");
  }

  get id(): number {
    return this.rights.id;
  }

  /** The input without its presses. */
  get held(): WireRecord {
    return this.#heldRecord;
  }

  setInput(changes: object): void {
    this.#requirePlayer();
    const { input } = this.#link.layouts;
    const given = Object.entries(check.object(changes, "the input")).filter(([, each]) => each !== undefined);
    const held = input.fill({}, { ...this.#held, ...Object.fromEntries(given) }, "the input");
    // Numbers alone pass no limit, and a bot may set them in every frame.
    if (this.#heldRecord.blobs.length > 0) this.#tryOnClient((client) => client.setInput(held));
    this.#heldRecord = sent(input, held, "the input");
    this.#held = held;
  }

  press(button: string): void {
    this.#requirePlayer();
    const { properties } = this.#link.layouts.input.kind;
    const buttons = properties.filter(({ type, list }) => type === "boolean" && !list);
    this.#presses.add(
      check.oneOf(
        button,
        buttons.map((each) => keyOf(each)),
        "the button",
      ),
    );
  }

  send(kind: string, values: object = {}): void {
    const layout = layoutNamed(kind, this.#link.layouts.events, "event");
    const record = sent(layout, values, `the event ${kind}`);
    this.#tryOnClient((client) => client.send(kind, values));
    this.#post({ kind: layout.index, values: record });
  }

  async request(name: string, args: object = {}, options: RequestOptions = {}): Promise<unknown> {
    check.onlyKeys(options, ["timeoutMs"], "options");
    const timeoutMs = check.durationMs(options.timeoutMs, dayMs, "options.timeoutMs") ?? 10_000;
    const { requests } = this.#link.layouts;
    const argLayouts = requests.map((each) => each.args);
    const layout = layoutNamed(name, argLayouts, "request");
    if (this.closure) throw new RequestError("closed", this.closure.reason);
    if (this.#callers.size === maxWaiting)
      throw new TypeError(`${maxWaiting} requests are waiting for their answers already`);
    const [kind, request] = [argLayouts.indexOf(layout), ++this.#lastRequest];
    const values = sent(layout, args, `the request ${name}`);
    this.#tryOnClient((client) => client.request(name, args, options, 0).catch(() => {}));
    this.#post({ kind, request, values });
    const answer = new Promise((resolve, reject) =>
      this.#callers.set(request, { layout: requests[kind]?.reply as Layout, resolve, reject }),
    );
    return this.#link.until(answer, timeoutMs, () =>
      this.#takeCaller(request)?.reject(
        new RequestError("timedOut", `${name} got no answer in ${timeoutMs} ms`),
      ),
    );
  }

  setCamera({ x, y }: Vec2): void {
    this.#viewer.camera = { x: check.finite(x, "the camera's x"), y: check.finite(y, "the camera's y") };
  }

  view(): TestView {
    return this.#view?.() as TestView;
  }

  disconnect(): void {
    if (this.isConnected) this.#link.handle("disconnect", this);
  }

  resume(): void {
    if (!this.isConnected && !this.closure) this.#link.handle("resume", this);
  }

  leave(): void {
    if (this.isConnected) this.#link.handle("leave", this);
    else this.close({ code: CloseCode.normal, reason: "the client left" });
  }

  // The room calls the rest.

  /** The input for one frame. */
  takeInput(): WireRecord {
    if (this.#presses.size === 0) return this.#heldRecord;
    const pressed = Object.fromEntries(Array.from(this.#presses, (button) => [button, true]));
    this.#presses.clear();
    return sent(this.#link.layouts.input, { ...this.#held, ...pressed }, "the input");
  }

  handleSnapshot(snapshot: Snapshot): void {
    if (!this.isConnected) return;
    const { rights } = this;
    this.avatar = snapshot.replica.entities.has(rights.avatar) ? rights.avatar : 0;
    this.#viewer.update(snapshot, rights);
    this.#view = () => this.#viewer.view(snapshot, rights);
  }

  handleEvent(layout: Layout, values: WireRecord | undefined): void {
    this.#deliver(() => this.events.push({ kind: layout.name, ...received(layout, values) } as GameEvent));
  }

  handleReply({ request, failure, values }: Report_Reply): void {
    this.#deliver(() => {
      const caller = this.#takeCaller(request);
      if (failure === undefined) caller?.resolve(received(caller.layout, values));
      else caller?.reject(new RequestError("failed", failure));
    });
  }

  failRequests(code: RequestError["code"], message: string): void {
    for (const { reject } of this.#callers.values()) reject(new RequestError(code, message));
    this.#callers.clear();
  }

  setConnected(isConnected: boolean): void {
    if (this.isConnected && !isConnected) {
      const last = this.#view?.();
      this.#view = last && (() => last);
    }
    this.isConnected = isConnected;
    if (isConnected) for (const deliver of this.#missed.splice(0)) deliver();
  }

  close({ code, reason }: Closure): void {
    this.setConnected(false);
    this.closure ??= { code, reason: cut(reason, reasonBytes) };
    this.failRequests("closed", this.closure.reason);
  }

  #takeCaller(request: bigint): Caller | undefined {
    const caller = this.#callers.get(request);
    this.#callers.delete(request);
    return caller;
  }

  #deliver(action: () => void): void {
    if (this.isConnected) action();
    else if (!this.closure) this.#missed.push(action);
  }

  #requirePlayer(): void {
    if (this.join.spectator) throw new TypeError("a spectator has no input, and sends no events or requests");
  }

  #post(message: Message): void {
    this.#requirePlayer();
    if (this.closure) throw new TypeError(`the connection is closed: ${this.closure.reason}`);
    if (this.outbox.length === maxWaiting)
      throw new TypeError(`${maxWaiting} events are waiting for the server already`);
    this.outbox.push(message);
  }
}
