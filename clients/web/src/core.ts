import type { Closure } from "./closure.js";
import type { Address, Engine } from "./engine.js";
import { writeInput } from "./input.js";
import { type NetworkConditions, writeNetwork } from "./network.js";
import { type ClientOptions, writeOptions } from "./options.js";
import { SceneView } from "./scene.js";
import { type RoomInfo, readRoomInfo } from "./schema.js";
import { readSmoothingStats, type Smoothing, type SmoothingStats, writeSmoothing } from "./smoothing.js";
import type { OutputTape } from "./tape.js";
import { parseServerMessage, readClientMessage, writeServerMessage } from "./wire.js";

const states = ["connecting", "joined", "closed"] as const;

export type ConnectionState = (typeof states)[number];

export interface ClientStats extends SmoothingStats {
  readonly snapshots: number;
  /** Left out by the server, because this client had fallen behind. */
  readonly snapshotsSkipped: number;
  /** How often a snapshot could not be decoded and a keyframe was asked for. */
  readonly keyframesRequested: number;
}

export type Command =
  { type: "connect" } | { type: "send"; bytes: Uint8Array } | { type: "disconnect"; closure: Closure };

function readClosure(tape: OutputTape): Closure {
  return { code: tape.number(), reason: tape.text() };
}

function readCommand(tape: OutputTape): Command {
  const index = tape.number();
  if (index === 0) return { type: "connect" };
  if (index === 1) return { type: "send", bytes: readClientMessage(tape) };
  return { type: "disconnect", closure: readClosure(tape) };
}

/**
 * C++'s LinkedCore, with messages as bytes and times in milliseconds. Like it, this does no I/O: after each
 * call, and after `poll` at `deadline`, the caller carries out `commands`.
 *
 * Once closed, nothing about it changes. It frees its C++ half when its last command has crossed the link.
 */
export class Core {
  readonly commands: Command[] = [];
  deadline = Number.POSITIVE_INFINITY;
  state: ConnectionState = "connecting";
  avatar = 0;
  /** Set once closed. */
  end: { closure: Closure; stats: ClientStats } | undefined;

  readonly #engine: Engine;
  readonly #address: Address;
  #joined: { room: RoomInfo; scene: SceneView } | undefined;

  constructor(engine: Engine, options: ClientOptions) {
    engine.stage((tape) => writeOptions(tape, options));
    this.#engine = engine;
    this.#address = engine.checked(engine.exports.client_create()).number();
  }

  /** This, `setInput` and `sample` need a room that has been joined. */
  get room(): RoomInfo {
    return this.#afterJoining().room;
  }

  poll(now: number): void {
    this.#step("client_poll", now);
  }

  handleOpen(now: number): void {
    this.#step("client_handle_open", now);
  }

  handleMessage(data: Uint8Array | string, now: number): void {
    const message = parseServerMessage(data);
    if (!message) return;
    this.#engine.stage((tape) => writeServerMessage(tape, message));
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
    this.#engine.stage((tape) => writeInput(tape, this.room.schema.input, changes));
    if (this.end) return;
    const result = this.#ask("client_set_input");
    if (result.boolean()) throw new TypeError(result.text());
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
    if (this.end) {
      scene.hold();
    } else {
      const tape = this.#engine.result(this.#engine.exports.client_sample(this.#address, now));
      scene.read(tape);
      this.#readReport(tape);
    }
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
    };
  }

  #afterJoining() {
    if (!this.#joined) throw new Error("no room has been joined yet");
    return this.#joined;
  }

  #ask(query: `client_${"set_input" | "stats" | "closure"}`): OutputTape {
    return this.#engine.result(this.#engine.exports[query](this.#address));
  }

  #step(step: `client_${"poll" | "leave" | `handle_${"open" | "message" | "close"}`}`, now: number): void {
    if (this.end && this.deadline === Number.POSITIVE_INFINITY) return;
    this.#readReport(this.#engine.result(this.#engine.exports[step](this.#address, now)));
  }

  #readReport(tape: OutputTape): void {
    while (tape.boolean()) this.commands.push(readCommand(tape));
    this.deadline = tape.boolean() ? tape.number() : Number.POSITIVE_INFINITY;
    this.state = states[tape.number()] as ConnectionState;
    this.avatar = tape.number();
    if (tape.boolean()) {
      const room = readRoomInfo(tape);
      this.#joined = { room, scene: this.#joined?.scene ?? new SceneView(room.schema) };
    }
    if (this.state !== "closed") return;

    this.end ??= { closure: readClosure(this.#ask("client_closure")), stats: this.stats() };
    if (this.deadline === Number.POSITIVE_INFINITY) this.#engine.exports.client_destroy(this.#address);
  }
}
