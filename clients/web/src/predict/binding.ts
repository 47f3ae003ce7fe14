// The TypeScript end of wasm/foreign_world.cpp.

import * as check from "../checks.js";
import type { Predictor } from "../prediction.js";
import type { Rules, World } from "../rules/rules.js";
import { type Members, readRecord, writeRecord } from "../schema/record.js";
import type { Kind, RoomInfo, Schema } from "../schema/schema.js";
import type { Engine } from "../wasm/engine.js";
import type { InputTape, OutputTape } from "../wasm/tape.js";
import type { EntityValues, Resident } from "./entities.js";
import type { Misprediction } from "./options.js";
import { type PredictedPlayer, type PredictedWorld, Simulation } from "./simulation.js";

/** In the order of C++'s `Call`. */
const calls = ["open", "updateOthers", "rollBack", "loadRounded", "step", "mispredict"] as const;

function readEntity(tape: OutputTape, schema: Schema): EntityValues {
  const id = tape.number();
  const kind = schema.entities[tape.number()] as Kind;
  return readRecord(tape, kind, { id, kind: kind.name, teleports: tape.number() }) as EntityValues;
}

function readPlayers(tape: OutputTape, schema: Schema): PredictedPlayer[] {
  return tape.list(() => ({
    id: tape.number(),
    avatar: tape.number(),
    input: readRecord(tape, schema.input, {}),
    stamp: tape.number(),
  }));
}

function readWorld(tape: OutputTape, schema: Schema): PredictedWorld {
  return {
    frame: tape.number(),
    room: readRecord(tape, schema.room, {}),
    entities: tape.list(() => readEntity(tape, schema)),
    players: readPlayers(tape, schema),
  };
}

function readMisprediction(tape: OutputTape, schema: Schema): Misprediction {
  const readSide = () => {
    if (!tape.boolean()) return undefined;
    const kind = schema.entities[tape.number()];
    return readRecord(tape, kind ?? schema.room, kind ? { kind: kind.name } : {});
  };
  return {
    frame: tape.number(),
    entity: tape.number(),
    property: tape.text(),
    predicted: readSide(),
    actual: readSide(),
  };
}

/** Starts an error's message with what holds the unfit value, as in `ball 8: position.x must be a finite number`. */
function blame(holder: string, cause: unknown): Error {
  return new TypeError(`${holder}: ${(cause as Error).message}`, { cause });
}

function writeEntity(tape: InputTape, schema: Schema, { id, kind, mirror: { object } }: Resident): void {
  try {
    tape.number(id);
    tape.number(schema.entities.indexOf(kind));
    tape.number(check.whole(object.teleports, "teleports") % 2 ** 32);
    writeRecord(tape, kind, object);
  } catch (cause) {
    throw blame(`${kind.name} ${id}`, cause);
  }
}

function writeValues(tape: InputTape, kind: Kind, values: Members): void {
  try {
    writeRecord(tape, kind, values);
  } catch (cause) {
    throw blame(kind.name ? `the event ${kind.name}` : "the room", cause);
  }
}

/**
 * Carries out the core's calls to `WorldRules`, for one client. It reads each call whole before the rules run,
 * since they may use the engine for something else.
 */
export class Binding implements Predictor {
  /** Undefined if `create` has failed. Nothing is predicted then. */
  #simulation: Simulation | undefined;

  constructor(
    readonly engine: Engine,
    readonly create: (world: World) => Rules,
    readonly onMisprediction?: (misprediction: Misprediction) => void,
  ) {}

  answer(tape: OutputTape, room: RoomInfo): boolean {
    const { schema } = room;
    const call = calls[tape.number()];
    if (call === "open") this.#open(tape, room);
    const simulation = this.#simulation;
    if (!simulation) return false;
    switch (call) {
      case "updateOthers": {
        const { entities } = simulation.parts;
        const changed = tape.list(() => readEntity(tape, schema));
        for (const id of tape.list(() => tape.number())) entities.removeOther(id);
        for (const values of changed) entities.put(values);
        break;
      }
      case "rollBack":
      case "loadRounded":
        simulation[call](readWorld(tape, schema));
        break;
      case "step":
        this.#step(simulation, tape, schema);
        break;
      case "mispredict":
        this.onMisprediction?.(readMisprediction(tape, schema));
    }
    return true;
  }

  dispose(): void {
    const simulation = this.#simulation;
    this.#simulation = undefined;
    simulation?.dispose();
  }

  #open(tape: OutputTape, room: RoomInfo): void {
    const info = { ...room, player: tape.number() };
    const [firstEntity, seed] = [tape.number(), tape.number()];
    const options = Object.freeze(Object.fromEntries(tape.list(() => [tape.text(), tape.text()])));
    try {
      this.dispose();
    } finally {
      this.#simulation = new Simulation(this.create, info, { firstEntity, seed, options });
    }
  }

  #step(simulation: Simulation, tape: OutputTape, schema: Schema): void {
    const avatars = simulation.step(tape.number(), tape.boolean(), readPlayers(tape, schema));
    const { room, entities, events } = simulation.parts;
    this.engine.stage((stepped) => {
      writeValues(stepped, schema.room, room);
      for (const residents of [entities.predicted, entities.despawned])
        stepped.list(residents, (resident) => writeEntity(stepped, schema, resident));
      stepped.list(events, ({ kind, values }) => {
        stepped.number(schema.events.indexOf(kind));
        writeValues(stepped, kind, values);
      });
      for (const avatar of avatars) stepped.number(avatar);
    });
  }
}
