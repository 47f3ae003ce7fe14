import { InputTape, OutputTape } from "./tape.js";
import { packedModule } from "./wasm-binary.js";

/** A place in the module's memory. */
export type Address = number;

type Query = (client: Address) => Address;
type Step = (client: Address, nowMs: number) => Address;

/** Defined in wasm/client_exports.cpp. */
interface Exports {
  memory: WebAssembly.Memory;
  _initialize(): void;
  reserve_input(cells: number): Address;
  client_create(): Address;
  client_destroy(client: Address): void;
  client_poll: Step;
  client_handle_open: Step;
  client_handle_message: Step;
  client_handle_close: Step;
  client_leave: Step;
  client_sample: Step;
  client_set_input: Query;
  client_room: Query;
  client_stats: Query;
  client_closure: Query;
}

/** The running WebAssembly module. All clients share one, because browsers allow only so many memories. */
export class Engine {
  readonly #input = new InputTape();
  readonly #output = new OutputTape();

  constructor(readonly exports: Exports) {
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

  #memory(): Float64Array {
    // Growing the memory empties every view of it.
    if (this.#output.cells.length === 0) this.#output.cells = new Float64Array(this.exports.memory.buffer);
    return this.#output.cells;
  }
}

async function start(): Promise<Engine> {
  const packed = Uint8Array.from(atob(packedModule), (character) => character.charCodeAt(0));
  const unpacked = new Blob([packed]).stream().pipeThrough(new DecompressionStream("gzip"));
  const { instance } = await WebAssembly.instantiate(await new Response(unpacked).arrayBuffer());
  return new Engine(instance.exports as unknown as Exports);
}

let engine: Promise<Engine> | undefined;

/** Starts the module on first use, so that importing the package does nothing. */
export function loadEngine(): Promise<Engine> {
  engine ??= start();
  return engine;
}
