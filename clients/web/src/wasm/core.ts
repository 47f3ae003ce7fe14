import * as check from "../checks.js";
import { CloseCode, type Closure } from "../connection/closure.js";
import { writeChanges } from "../input.js";
import { type NetworkConditions, writeNetwork } from "../network.js";
import { type ClientOptions, writeOptions } from "../options.js";
import { type AnyPrediction, Stepper, writePrediction } from "../prediction.js";
import { RequestError, type RequestOptions, Requests } from "../requests.js";
import { checkColumns } from "../scene/columns.js";
import { Listeners } from "../scene/listeners.js";
import { createScene, type SceneView } from "../scene/scene.js";
import {
  readSmoothingStats,
  type Smoothing,
  type SmoothingStats,
  writeSmoothing,
} from "../scene/smoothing.js";
import type { Vec2 } from "../schema/game.js";
import { KindTable } from "../schema/kind-table.js";
import { type Kind, keyOf, type RoomInfo, readRoomInfo } from "../schema/schema.js";
import type { Address, Engine } from "./engine.js";
import type { InputTape, OutputTape } from "./tape.js";

const states = ["connecting", "joined", "reconnecting", "closed"] as const;

export type ConnectionState = (typeof states)[number];

export interface StateChange {
  readonly state: ConnectionState;
  /** Why the state is "reconnecting" or "closed". */
  readonly closure: Closure | undefined;
}

export interface ClientStats extends SmoothingStats {
  readonly snapshots: number;
  /** Left out by the server, because this client had fallen behind. */
  readonly snapshotsSkipped: number;
  /** How often a snapshot could not be decoded and a keyframe was asked for. */
  readonly keyframesRequested: number;
  /**
   * How often the server's avatar differed from the predicted one by more than a property's precision, or the
   * game `free` refused a move.
   */
  readonly corrections: number;
  /** How often the client was back in its room after a lost connection. */
  readonly resumes: number;
  /** How often the room lost its server and went back to a checkpoint. */
  readonly rollbacks: number;
  /** How often it started afresh instead. */
  readonly restarts: number;
  /** Calls of `setInput` that were refused. */
  readonly inputsRefused: number;
  /** Of messages, without the framing of WebSocket and below. */
  readonly bytesReceived: number;
  /** How often the client lost its seat, and joined afresh. */
  readonly rejoins: number;
}

export type Command =
  { type: "connect" } | { type: "send"; bytes: Uint8Array } | { type: "disconnect"; closure: Closure };

function readClosure(tape: OutputTape): Closure {
  return { code: tape.number(), reason: tape.text() };
}

function readCommand(tape: OutputTape): Command {
  const index = tape.number();
  if (index === 0) return { type: "connect" };
  if (index === 1) return { type: "send", bytes: tape.bytes() };
  return { type: "disconnect", closure: readClosure(tape) };
}

/**
 * C++'s LinkedCore, with times in milliseconds. It does no I/O: after each
 * call, and after `poll` at `deadline`, the caller carries out `commands`.
 *
 * Once closed, nothing about it changes. It frees its C++ half when its last command has crossed the link.
 */
export class Core {
  readonly commands: Command[] = [];
  deadline = Number.POSITIVE_INFINITY;
  state: ConnectionState = "connecting";
  /** Why the state is "reconnecting" or "closed". */
  closure: Closure | undefined;
  avatar = 0;
  /** Set once closed. */
  end: { closure: Closure; stats: ClientStats; seat: string } | undefined;
  #settleEvents!: (wereHandled: boolean) => void;
  /** Whether the game has had every event. It resolves at the end, or soon after. */
  readonly eventsHandled = new Promise<boolean>((resolve) => {
    this.#settleEvents = resolve;
  });
  /** The first listener gets its news with the next report, so call `poll` after adding one. */
  readonly listeners = new Listeners((state, events) => {
    if (!this.end) this.#engine.exports.client_listen(this.#address, state, events);
  });

  readonly #engine: Engine;
  readonly #object: Address;
  readonly #stepper: Stepper;
  readonly #requests = new Requests();
  readonly #kinds = new KindTable();
  readonly #columns: readonly string[];
  /** Inputs that were refused before they reached C++, which counts its own refusals. */
  #inputsRefused = 0;
  /** The last scene was drawn as the client closed, and `sample` has yet to return it. */
  #hasLastScene = false;
  #joined: { room: RoomInfo; scene: SceneView } | undefined;

  constructor(engine: Engine, options: ClientOptions) {
    engine.stage((tape) => writeOptions(tape, options));
    this.#columns = checkColumns(options.columns);
    this.#engine = engine;
    this.#object = engine.checked(engine.exports.client_create()).number();
    this.#stepper = new Stepper(engine, this.#object);
    this.#stepper.use(options.prediction);
    engine.steps.set(this.#object, (tape) => this.#stepper.run(tape, this.room));
  }

  /** This, `setInput`, `press`, `send` and `sample` need a room that has been joined. */
  get room(): RoomInfo {
    return this.#afterJoining().room;
  }

  get seat(): string {
    return this.end?.seat ?? this.#ask("client_seat").text();
  }

  /** Needs a core that has not closed. */
  takeOver(seat: string): void {
    this.#engine.stage((tape) => tape.text(seat));
    this.#engine.exports.client_take_over(this.#address);
  }

  /** For the next connection. */
  setToken(token: string): void {
    if (this.end) return;
    this.#engine.stage((tape) => tape.text(token));
    this.#engine.exports.client_set_token(this.#address);
  }

  poll(now: number): void {
    this.#step("client_poll", now);
  }

  handleOpen(now: number): void {
    this.#step("client_handle_open", now);
  }

  handleMessage(data: Uint8Array | string, now: number): void {
    // A text frame is never a message. Zeros are no protobuf, so the core finds them unreadable.
    const bytes = typeof data === "string" ? new Uint8Array(data.length || 1) : data;
    this.#engine.stage((tape) => tape.bytes(bytes));
    this.#step("client_handle_message", now);
  }

  handleClose({ code, reason }: Closure, now: number): void {
    this.#engine.stage((tape) => {
      tape.number(code);
      tape.text(reason);
    });
    this.#step("client_handle_close", now);
  }

  leave(now: number): void {
    this.#step("client_leave", now);
  }

  setInput(changes: object): void {
    try {
      this.#engine.stage((tape) => writeChanges(tape, this.room.schema.input, changes, "input"));
    } catch (error) {
      this.#inputsRefused += 1;
      throw error;
    }
    if (!this.end) this.#request("client_set_input");
  }

  press(key: string): void {
    const buttons = this.room.schema.input.properties.filter(({ type, list }) => type === "boolean" && !list);
    const keys = buttons.map((button) => keyOf(button));
    check.oneOf(key, keys, "the button");
    this.#engine.stage((tape) => tape.text(key.replace("$", "")));
    if (!this.end) this.#request("client_press");
  }

  send(name: string, values: object): void {
    const { events } = this.room.schema;
    const names = events.map((kind) => kind.name);
    const index = names.indexOf(check.oneOf(name, names, "the event's kind"));
    if (this.end) throw new TypeError("the connection is closed");
    this.#engine.stage((tape) => {
      tape.number(index);
      writeChanges(tape, events[index] as Kind, values, name);
    });
    this.#request("client_send");
  }

  /** The outcome comes with a later report, so call `poll` next. */
  request(name: string, args: object, options: RequestOptions, now: number): Promise<object> {
    const { requests = [] } = this.room.schema;
    const index = requests.findIndex((request) => request.args.name === name);
    const names = requests.map((request) => request.args.name).join(", ");
    const kind = requests[index];
    check.expect(
      kind !== undefined,
      "the request's kind",
      `one of the schema's (${names || "it has none"})`,
      name,
    );
    check.onlyKeys(options, ["timeoutMs"], "options");
    const timeoutMs = check.optional(options.timeoutMs, "options.timeoutMs") ?? 10_000;
    if (this.end) throw new RequestError("closed", `the connection is closed: ${this.end.closure.reason}`);
    return this.#requests.add((id) => {
      this.#engine.stage((tape) => {
        tape.number(id);
        tape.number(timeoutMs);
        tape.number(index);
        writeChanges(tape, kind.args, args, name);
      });
      const refusal = this.#engine.result(this.#engine.exports.client_request(this.#address, now));
      if (refusal.boolean()) throw new TypeError(refusal.text());
    });
  }

  /** Returns the new entity's key. */
  spawn(write: (tape: InputTape) => void, now: number): number {
    if (this.end) throw new TypeError("the connection is closed");
    this.#engine.stage(write);
    const tape = this.#engine.result(this.#engine.exports.client_spawn(this.#address, now));
    if (tape.boolean()) throw new TypeError(tape.text());
    return tape.number();
  }

  /** Needs an entity that has not been despawned. Gives nothing once closed. */
  callOwned(
    call: "has" | "set" | "get" | "despawn",
    key: number,
    now: number,
    write?: (tape: InputTape) => void,
    isTeleport = false,
  ): OutputTape | undefined {
    if (write) this.#engine.stage(write);
    if (this.end) return undefined;
    return this.#engine.result(
      this.#engine.exports[`owned_${call}`](this.#address, key, now, Number(isTeleport)),
    );
  }

  setCamera(place: Vec2): void {
    const { x, y } = check.object(place, "the camera");
    const coordinates = [check.finite(x, "the camera's x"), check.finite(y, "the camera's y")] as const;
    if (!this.end) this.#engine.exports.client_set_camera(this.#address, ...coordinates);
  }

  setPrediction(prediction: AnyPrediction | undefined): void {
    this.#engine.stage((tape) => writePrediction(tape, prediction));
    if (this.end) return;
    this.#ask("client_set_prediction");
    this.#stepper.use(prediction);
  }

  setSmoothing(smoothing: Smoothing): void {
    this.#engine.stage((tape) => writeSmoothing(tape, smoothing));
    if (!this.end) this.#engine.checked(this.#engine.exports.client_set_smoothing(this.#address));
  }

  setNetwork(network: NetworkConditions): void {
    this.#engine.stage((tape) => writeNetwork(tape, network));
    if (!this.end) this.#engine.checked(this.#engine.exports.client_set_network(this.#address));
  }

  sample(now: number): SceneView {
    const { scene } = this.#afterJoining();
    // Thrown by the call in which it arose, a failure would take that scene's events and spawns with it.
    if (!this.#stepper.isRunning) this.#stepper.throwFailure();
    if (!this.end) this.#draw(scene, now);
    else if (!this.#hasLastScene) scene.hold();
    this.#hasLastScene = false;
    return scene;
  }

  stats(): ClientStats {
    if (this.end) return this.end.stats;
    const tape = this.#ask("client_stats");
    return {
      ...readSmoothingStats(tape),
      snapshots: tape.number(),
      snapshotsSkipped: tape.number(),
      keyframesRequested: tape.number(),
      corrections: tape.number(),
      resumes: tape.number(),
      rollbacks: tape.number(),
      restarts: tape.number(),
      inputsRefused: tape.number() + this.#inputsRefused,
      bytesReceived: tape.number(),
      rejoins: tape.number(),
    };
  }

  /** Every call into C++ takes its object from here, and so none begins in the middle of another. */
  get #address(): Address {
    if (this.#stepper.isRunning) throw new Error("a step must not call its client");
    return this.#object;
  }

  #afterJoining() {
    if (!this.#joined) throw new Error("no room has been joined yet");
    return this.#joined;
  }

  #ask(query: `client_${"set_input" | "press" | "send" | "set_prediction" | "stats" | "seat"}`): OutputTape {
    return this.#engine.result(this.#engine.exports[query](this.#address));
  }

  #request(request: `client_${"set_input" | "press" | "send"}`): void {
    const refusal = this.#ask(request);
    if (refusal.boolean()) throw new TypeError(refusal.text());
  }

  #step(step: `client_${"poll" | "leave" | `handle_${"open" | "message" | "close"}`}`, now: number): void {
    if (this.end && this.deadline === Number.POSITIVE_INFINITY) return;
    this.#readReport(this.#engine.result(this.#engine.exports[step](this.#address, now)), now);
  }

  #draw(scene: SceneView, now: number): void {
    let tape: OutputTape;
    do tape = this.#engine.result(this.#engine.exports.client_sample(this.#address, now));
    while (this.#readRoom(tape));
    if (tape.boolean()) this.#stepper.fail(new RangeError(tape.text()));
    scene.read(tape);
    this.#readReport(tape);
  }

  /** Returns whether the room's description has changed. */
  #readRoom(tape: OutputTape): boolean {
    if (!tape.boolean()) return false;
    const room = readRoomInfo(tape);
    const schema = () => (this.#joined?.room ?? room).schema;
    this.#joined = { room, scene: this.#joined?.scene ?? createScene(schema, this.#kinds, this.#columns) };
    return true;
  }

  /** `drawAt` is the time for a last scene, unless the report comes with a scene. */
  #readReport(tape: OutputTape, drawAt?: number): void {
    while (tape.boolean()) this.commands.push(readCommand(tape));
    this.deadline = tape.boolean() ? tape.number() : Number.POSITIVE_INFINITY;
    this.state = states[tape.number()] as ConnectionState;
    this.closure = tape.boolean() ? readClosure(tape) : undefined;
    if (tape.boolean()) this.#settleEvents(tape.boolean());
    this.avatar = tape.number();
    this.#readRoom(tape);
    // Listeners go first, so that they have heard of a request's effects when its promise resolves.
    if (tape.boolean()) this.listeners.read(tape, this.#kinds);
    this.#requests.readOutcomes(tape, this.#kinds);
    if (this.state !== "closed") return;

    if (drawAt !== undefined && this.#joined && !this.end && this.closure?.code !== CloseCode.normal) {
      this.#hasLastScene = true;
      this.#draw(this.#joined.scene, drawAt);
      return;
    }
    this.end ??= { closure: this.closure as Closure, stats: this.stats(), seat: this.seat };
    this.#stepper.use();
    if (this.deadline !== Number.POSITIVE_INFINITY) return;
    this.#engine.steps.delete(this.#address);
    this.#engine.exports.client_destroy(this.#address);
  }
}
