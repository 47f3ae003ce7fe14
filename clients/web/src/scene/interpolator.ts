import * as check from "../checks.js";
import { facadeOf } from "../facade.js";
import { type Described, type Properties, schemaOf } from "../schema/description.js";
import type { AnyGame, Game, Scene } from "../schema/game.js";
import { KindTable } from "../schema/kind-table.js";
import { type Schema, writeSchema } from "../schema/schema.js";
import { Handle, loadEngine } from "../wasm/engine.js";
import { checkColumns } from "./columns.js";
import { createScene, type SceneView } from "./scene.js";
import { readSmoothingStats, type Smoothing, type SmoothingStats, writeSmoothing } from "./smoothing.js";
import { type State, StateWriter } from "./state.js";

/**
 * Three years: longer than any page stays open, but short enough to catch a mix of `Date.now()` and
 * `performance.now()`.
 */
const maxLeapMs = 1e11;

export interface InterpolatorOptions {
  /** The type of each property of each kind of entity, such as `{ ball: { position: "vec2" } }`. */
  entities: Readonly<Record<string, Properties>>;
  /** Values that belong to no entity, such as the score. */
  room?: Properties;
  /** Frames per second. Default 60. */
  tickRate?: number;
  /** Frames per state. Default 3. */
  sendEvery?: number;
  smoothing?: Smoothing;
  /** Kinds to read from `scene.columns`, and to leave out of `scene.entities`. */
  columns?: readonly string[];
}

/**
 * Turns states that arrive a few times a second, by any transport, into a scene for every drawn frame. Times
 * are in milliseconds, all on the same clock. They default to `performance.now()`.
 */
export interface Interpolator<G extends Game = AnyGame> {
  readonly stats: SmoothingStats;

  /**
   * Takes a state that arrived at `nowMs`. A state that is no newer than the last is ignored. Throws, and
   * changes nothing, if a value is missing, of the wrong type or not finite. `roundTripMs` is your latest
   * measurement.
   */
  push(state: State<G>, nowMs?: number, roundTripMs?: number): void;

  /** What to draw at `nowMs`: an empty scene until the first state. */
  sample(nowMs?: number): Scene<G>;

  /** Replaces all settings. Throws, and changes nothing, if a setting is invalid. */
  setSmoothing(smoothing: Smoothing): void;

  /** Begins a new epoch, whose frame numbers may be lower, as after the server has restarted. */
  reset(): void;

  /** Frees the interpolator's memory. Any other call then throws. */
  dispose(): void;
}

class WasmInterpolator implements Interpolator<Game> {
  readonly #handle: Handle;
  readonly #writer: StateWriter;
  readonly #scene: SceneView;
  #lastMs = Number.NaN;

  constructor(handle: Handle, schema: Schema, columns: readonly string[]) {
    this.#handle = handle;
    this.#writer = new StateWriter(schema);
    this.#scene = createScene(() => schema, new KindTable(), columns);
  }

  get stats(): SmoothingStats {
    const { engine, address } = this.#handle;
    return readSmoothingStats(engine.result(engine.exports.interpolator_stats(address)));
  }

  push(state: State<Game>, nowMs = performance.now(), roundTripMs?: number): void {
    const { engine, address } = this.#handle;
    this.#checkTime(nowMs);
    const isFit = roundTripMs === undefined || check.finite(roundTripMs, "roundTripMs") >= 0;
    check.expect(isFit, "roundTripMs", "0 or more", roundTripMs);
    engine.stage((tape) => {
      this.#writer.write(tape, state);
      tape.optional(roundTripMs);
    });
    engine.checked(engine.exports.interpolator_push(address, nowMs));
    this.#lastMs = nowMs;
  }

  sample(nowMs = performance.now()): Scene<Game> {
    const { engine, address } = this.#handle;
    this.#checkTime(nowMs);
    this.#lastMs = nowMs;
    this.#scene.read(engine.result(engine.exports.interpolator_sample(address, nowMs)));
    return this.#scene as unknown as Scene<Game>;
  }

  setSmoothing(smoothing: Smoothing): void {
    const { engine, address } = this.#handle;
    engine.stage((tape) => writeSmoothing(tape, smoothing));
    engine.checked(engine.exports.interpolator_set_smoothing(address));
  }

  reset(): void {
    const { engine, address } = this.#handle;
    engine.exports.interpolator_reset(address);
  }

  dispose(): void {
    this.#handle.dispose();
  }

  #checkTime(nowMs: number): void {
    if (Number.isFinite(nowMs) && !(Math.abs(nowMs - this.#lastMs) > maxLeapMs)) return;
    check.expect(false, "nowMs", "a finite time on the same clock as earlier ones", nowMs);
  }
}

/**
 * Creates the smoothing without a client, for use with your own transport. The entities' types are inferred
 * from `options`.
 */
export function createInterpolator<Options extends InterpolatorOptions>(
  options: Options,
): Promise<Interpolator<Described<Options>>>;
export function createInterpolator<G extends Game>(options: InterpolatorOptions): Promise<Interpolator<G>>;
export async function createInterpolator(options: InterpolatorOptions): Promise<unknown> {
  check.onlyKeys(options, ["entities", "room", "tickRate", "sendEvery", "smoothing", "columns"], "options");
  const schema = schemaOf(options);
  const columns = checkColumns(options.columns);
  for (const name of columns) check.oneOf(name, Object.keys(options.entities), "each of options.columns");
  const engine = await loadEngine();
  engine.stage((tape) => {
    writeSchema(tape, schema);
    for (const key of ["tickRate", "sendEvery"] as const) {
      tape.number(options[key] === undefined ? undefined : check.whole(options[key], `options.${key}`));
    }
    writeSmoothing(tape, options.smoothing ?? {});
  });
  return facadeOf(new WasmInterpolator(new Handle(engine, "interpolator"), schema, columns), "Interpolator");
}
