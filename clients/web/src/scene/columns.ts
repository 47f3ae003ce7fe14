// Shows all the entities of one kind as typed arrays. They are copies, in JavaScript's own memory: the engine's memory
// is shared by all clients, and growing it would empty any view of it.

import * as check from "../checks.js";
import type { Entity } from "../schema/game.js";
import { componentsOf, isBlob, type Kind, keyOf, type Property } from "../schema/schema.js";
import { coderOf, type Members } from "../schema/values.js";
import type { OutputTape } from "../wasm/tape.js";
import type { View } from "./view.js";

type Row = View<Pick<Entity, "id" | "teleports">>;

export function checkColumns(names: unknown = []): string[] {
  check.expect(Array.isArray(names), "options.columns", "an array of kinds", names);
  return names.map((name) => check.text(name, "each of options.columns"));
}

/** Like an entity with these properties, with the `next` column in place of each number. */
function shapeOf(properties: readonly Property[], next: () => Float64Array, areFields = false): Members {
  const shape: Members = {};
  for (const property of properties) {
    if (isBlob(property)) continue;
    const key = keyOf(property, areFields);
    const components = componentsOf(property);
    if (property.shape === "struct") shape[key] = shapeOf(property.fields ?? [], next, true);
    else if (components.length > 0) shape[key] = Object.fromEntries(components.map((name) => [name, next()]));
    // Neither half of an int64 means anything alone.
    else if (property.shape === "int64") Array.from({ length: coderOf(property).width }, next);
    else shape[key] = next();
  }
  return shape;
}

/** The columns of a fixed set of entities. When one spawns or departs, a new table takes over. */
export class ColumnTable {
  /** What users see. */
  readonly columns: Members;
  /** Column after column, in the order of a record's numbers. */
  readonly #numbers: Float64Array;
  readonly #teleports: Float64Array;
  readonly #count: number;
  readonly #width: number;
  /** The rows whose numbers come with each scene, and the offset of each in the scene's numbers. */
  #written: number[] = [];
  #starts: number[] = [];

  /**
   * Numbers the `rows`, which are in ascending order of id. Those that were in `previous` keep their values. `kind`
   * lays out a table that has no rows.
   */
  constructor(kind: Kind, rows: readonly Row[], previous?: ColumnTable) {
    const count = rows.length;
    const width = rows[0]?.layout.width ?? 0;
    const numbers = new Float64Array(count * width);
    const id = new Float64Array(count);
    const teleports = new Float64Array(count);
    rows.forEach((view, row) => {
      for (let column = 0; previous && view.row >= 0 && column < width; column++)
        numbers[column * count + row] = previous.#numbers[column * previous.#count + view.row] as number;
      id[row] = view.object.id;
      teleports[row] = view.object.teleports;
      view.row = row;
    });
    let column = 0;
    const next = () => numbers.subarray(column * count, ++column * count);
    this.columns = { id, teleports, ...shapeOf((rows[0]?.layout.kind ?? kind).properties, next) };
    this.#numbers = numbers;
    this.#teleports = teleports;
    this.#count = count;
    this.#width = width;
  }

  clearWritten(): void {
    this.#written = [];
    this.#starts = [];
  }

  addWritten(view: Row, start: number): void {
    this.#written.push(view.row);
    this.#starts.push(start);
    this.copyTeleports(view);
  }

  copyTeleports({ row, object }: Row): void {
    this.#teleports[row] = object.teleports;
  }

  /** Copies from the scene's numbers, and leaves the tape at their start. */
  read({ cells, position }: OutputTape): void {
    const numbers = this.#numbers;
    const rows = this.#written;
    const starts = this.#starts;
    for (let column = 0; column < this.#width; column++) {
      const to = column * this.#count;
      const from = position + column;
      for (let index = 0; index < rows.length; index++)
        numbers[to + (rows[index] as number)] = cells[from + (starts[index] as number)] as number;
    }
  }

  /** Brings an entity's object up to date with its row. */
  refresh(view: Row): void {
    view.load(this.#numbers, view.row, this.#count);
  }
}
