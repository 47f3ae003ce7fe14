import { build, packedModule, streamStarts } from "../wasm-binary.js";
import { joinStreams } from "./streams.js";
import { decodeText, InputTape, OutputTape } from "./tape.js";

/** A place in the module's memory. */
export type Address = number;

type Query = (object: Address) => Address;
type Step = (object: Address, nowMs: number) => Address;
type OwnedCall = (client: Address, key: number, nowMs: number, isTeleport: number) => Address;

/** What every module that speaks in tapes exports. */
export interface ModuleExports {
  /** Not `WebAssembly.Memory`, which a program for Node has no types for. */
  memory: { readonly buffer: ArrayBuffer };
  _initialize(): void;
  reserve_input(cells: number): Address;
}

/** Defined in wasm/*_exports.cpp. */
interface Exports extends ModuleExports {
  client_create(): Address;
  client_destroy(client: Address): void;
  client_poll: Step;
  client_handle_open: Step;
  client_handle_message: Step;
  client_handle_close: Step;
  client_leave: Step;
  client_sample: Step;
  client_set_input: Query;
  client_set_camera(client: Address, x: number, y: number): Address;
  client_listen(client: Address, state: boolean, events: boolean): void;
  client_set_smoothing: Query;
  client_set_network: Query;
  client_set_prediction: Query;
  /** Needs the part "predict". */
  client_predict_world: Query;
  client_press: Query;
  client_send: Query;
  client_request: Step;
  client_stats: Query;
  client_seat: Query;
  client_take_over: Query;
  client_set_token: Query;
  client_spawn: Step;
  owned_has: OwnedCall;
  owned_set: OwnedCall;
  owned_get: OwnedCall;
  owned_despawn: OwnedCall;
  interpolator_create(): Address;
  interpolator_destroy: Query;
  interpolator_push: Step;
  interpolator_sample: Step;
  interpolator_set_smoothing: Query;
  interpolator_reset: Query;
  interpolator_stats: Query;
  link_create(): Address;
  link_destroy: Query;
  link_set: Query;
  link_arrival_of: Step;
}

/** A running WebAssembly module, with its tapes. */
export class Module<E extends ModuleExports> {
  readonly #input = new InputTape();
  readonly #output = new OutputTape();

  constructor(readonly exports: E) {
    exports._initialize();
  }

  /** Puts the arguments of the next call in place. */
  stage(write: (tape: InputTape) => void): void {
    this.#input.clear();
    write(this.#input);
    const { cells } = this.#input;
    const address = this.exports.reserve_input(cells.length);
    this.#memory().set(cells, address >>> 3);
  }

  /** The tape at the address that a call returned. */
  result(address: Address): OutputTape {
    this.#memory();
    this.#output.position = address >>> 3;
    return this.#output;
  }

  /** Likewise, for a tape that begins with an optional error, which is thrown. */
  checked(address: Address): OutputTape {
    const tape = this.result(address);
    if (tape.boolean()) throw new RangeError(tape.text());
    return tape;
  }

  #memory(): Float64Array {
    // Growing the memory empties every view of it.
    if (this.#output.cells.length === 0) this.#output.cells = new Float64Array(this.exports.memory.buffer);
    return this.#output.cells;
  }
}

/** Functions that split.mjs has taken out of the module, for an entry point to carry. */
export interface Part {
  readonly name: string;
  /** Of the module that it was taken from, and fits. */
  readonly build: string;
  /** In Base64, and not gzipped, because unpacking is asynchronous. */
  readonly code: string;
}

function fromBase64(text: string) {
  return Uint8Array.from(atob(text), (character) => character.charCodeAt(0));
}

/** All clients share one engine, because browsers allow only so many memories. */
export class Engine extends Module<Exports> {
  /** What answers the module's import `step`, for each client. See wasm/foreign_step.cpp. */
  readonly steps = new Map<Address, (tape: OutputTape) => boolean>();
  readonly forgotten = new FinalizationRegistry<() => void>((destroy) => destroy());
  readonly #parts = new Set<Part>();

  /** Call it before any of the part's exports. Starting a part puts its functions in the module's table. */
  require(part: Part): void {
    if (this.#parts.has(part)) return;
    if (part.build !== build) throw new Error(`tickwire/${part.name} is from another build than tickwire`);
    const main = this.exports as unknown as WebAssembly.ModuleImports;
    new WebAssembly.Instance(new WebAssembly.Module(fromBase64(part.code)), { main });
    this.#parts.add(part);
  }
}

/** Owns a C++ object, until it is disposed of or collected as garbage. */
export class Handle {
  #address: Address;
  readonly #destroy: () => void;

  /** Makes the object from the arguments that have been staged. */
  constructor(
    readonly engine: Engine,
    readonly type: "interpolator" | "link",
  ) {
    this.#address = engine.checked(engine.exports[`${type}_create`]()).number();
    this.#destroy = engine.exports[`${type}_destroy`].bind(undefined, this.#address);
    engine.forgotten.register(this, this.#destroy, this);
  }

  get address(): Address {
    if (this.#address === 0) throw new Error(`the ${this.type} has been disposed of`);
    return this.#address;
  }

  dispose(): void {
    if (this.engine.forgotten.unregister(this)) this.#destroy();
    this.#address = 0;
  }
}

function missingPart(): never {
  throw new Error("a part of the engine was called before it was started");
}

/** Throws in a browser that is too old, or has WebAssembly turned off. */
export function checkBrowser(): void {
  for (const feature of ["WebAssembly", "DecompressionStream", "FinalizationRegistry"]) {
    if (!(globalThis as Record<string, unknown>)[feature])
      throw new Error(
        `this browser has no ${feature}: Tickwire needs Chrome 103, Firefox 113, Safari 16.4 or later`,
      );
  }
}

async function start(): Promise<Engine> {
  checkBrowser();
  const unpacked = new Blob([fromBase64(packedModule)]).stream().pipeThrough(new DecompressionStream("gzip"));
  const streams = new Uint8Array(await new Response(unpacked).arrayBuffer());
  const step = (client: Address, tape: Address) => started.steps.get(client)?.(started.result(tape));
  const parseDouble = (text: Address, size: number) =>
    Number(decodeText(new Uint8Array(started.exports.memory.buffer, text >>> 0, size)));
  const { instance } = await WebAssembly.instantiate(joinStreams(streams, streamStarts), {
    host: { step, parse_double: parseDouble },
    // Until a part starts, this stands in the table for each of its functions.
    part: new Proxy({}, { get: () => missingPart }),
  });
  const started: Engine = new Engine(instance.exports as unknown as Exports);
  return started;
}

let engine: Promise<Engine> | undefined;

/** Starts the module on first use, so that importing the package does nothing. */
export function loadEngine(): Promise<Engine> {
  engine ??= start();
  return engine;
}
