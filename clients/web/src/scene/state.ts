import * as check from "../checks.js";
import type { AnyGame, Game } from "../schema/game.js";
import { writeRecord } from "../schema/record.js";
import type { Kind, Schema } from "../schema/schema.js";
import type { InputTape } from "../wasm/tape.js";

/** An entity as it is pushed. Members that its kind does not declare are ignored. */
export type EntityState<G extends Game = AnyGame> = {
  [Name in keyof G["entities"]]: {
    /** A whole number from 0 up. */
    readonly id: number;
    /** Increase this to make the entity jump to its new values instead of interpolating. */
    readonly teleports?: number;
  } & (keyof G["entities"] extends Name ? { readonly kind?: Name } : { readonly kind: Name }) &
    Readonly<G["entities"][Name]>;
}[keyof G["entities"]];

/** The whole world at one frame. An entity that is left out has despawned. */
export interface State<G extends Game = AnyGame> {
  /** How many ticks the server had simulated. */
  readonly frame: number;
  readonly entities: readonly EntityState<G>[];
  /** Needed if the room has properties. */
  readonly room?: Readonly<G["room"]>;
}

/** Checks states of one schema, and writes them as wasm/interpolator_exports.cpp reads them. */
export class StateWriter {
  readonly #names: string[];
  readonly #kinds: readonly Kind[];
  readonly #room: Kind;

  constructor(schema: Schema) {
    this.#names = schema.entities.map(({ name }) => name);
    this.#kinds = schema.entities;
    this.#room = schema.room;
  }

  write(tape: InputTape, state: unknown): void {
    const { frame, entities, room } = check.object(state, "the state");
    tape.number(check.whole(frame, "state.frame"));
    check.expect(Array.isArray(entities), "state.entities", "an array", entities);
    // The error's path is built only on failure, to avoid making a string for every entity.
    let index = -1;
    try {
      if (this.#room.properties.length > 0) writeRecord(tape, this.#room, check.object(room, "it"));
      tape.number(entities.length);
      for (index = 0; index < entities.length; index++) this.#writeEntity(tape, entities[index]);
    } catch (error) {
      if (!(error instanceof TypeError)) throw error;
      throw new TypeError(`state.${index < 0 ? "room" : `entities[${index}]`}: ${error.message}`);
    }
  }

  #writeEntity(tape: InputTape, value: unknown): void {
    const entity = check.object(value, "it");
    const names = this.#names;
    const isImplied = entity.kind === undefined && names.length === 1;
    const kind = isImplied ? 0 : names.indexOf(check.oneOf(entity.kind, names, "kind"));
    tape.number(check.whole(entity.id, "id"));
    tape.number(kind);
    tape.number(check.whole(entity.teleports ?? 0, "teleports") % 2 ** 32);
    writeRecord(tape, this.#kinds[kind] as Kind, entity);
  }
}
