import { create } from "@bufbuild/protobuf";
import * as check from "../checks.js";
import { ConnectionError } from "../connection/closure.js";
import { resolveToken } from "../connection/token.js";
import { type Declaration, DeclarationSchema } from "../generated/tickwire/v1/host_pb.js";
import { parseSchema } from "../schema/description.js";
import type { Schema } from "../schema/schema.js";
import { newerFeatureIn } from "./first-revision.js";
import { revision } from "./messages.js";
import type { HostOptions } from "./options.js";
import { declareQueues, type QueueDefinition } from "./queues.js";
import type { Definition } from "./room.js";
import { schemaToWire } from "./schema.js";
import { layoutsOf } from "./values/layout.js";

const protocolVersion = 1;
const hourMs = 60 * 60 * 1000;

const keys = [
  "game",
  "schema",
  "create",
  "token",
  "capacity",
  "tickRate",
  "sendEvery",
  "graceMs",
  "lingerMs",
  "oneSeatPerSub",
  "persistent",
  "checkOptions",
  "clientsCreateRooms",
  "queues",
  "maxRewindMs",
  "onError",
];

/** The options, checked. */
export interface Plan {
  /** The token is added for each connection. */
  readonly declaration: Declaration;
  readonly schema: Schema;
  readonly definition: Definition;
  readonly queues: Readonly<Record<string, QueueDefinition>>;
  /** What in the options needs revision 1 of the protocol, if anything does. */
  readonly newerFeature: string | undefined;
  token(): Promise<string>;
}

function count(value: number | undefined, what: string): number | undefined {
  const isFit = value === undefined || (Number.isInteger(value) && value >= 1 && value < 2 ** 32);
  check.expect(isFit, what, "a whole number from 1 up", value);
  return value;
}

function wholeMs(value: number | undefined, what: string): number | undefined {
  const isFit = value === undefined || (typeof value === "number" && value >= 0 && value <= hourMs);
  check.expect(isFit, what, `from 0 to ${hourMs}, which is an hour`, value);
  return value && Math.round(value);
}

/** Logs the cause's stack only if it may lead into the user's code. */
function log({ message, cause }: Error): void {
  console.error(message);
  if (cause instanceof Error && !(cause instanceof ConnectionError)) console.error(cause);
}

export function planOf(options: HostOptions): Plan {
  check.onlyKeys(options, keys, "options");
  const { game, token = "", queues = {}, onError = log, checkOptions = () => undefined } = options;
  check.expect(typeof options.create === "function", "options.create", "a function", options.create);
  check.expect(typeof checkOptions === "function", "options.checkOptions", "a function", checkOptions);
  check.expect(typeof onError === "function", "options.onError", "a function", onError);
  check.expect(
    ["string", "function"].includes(typeof token),
    "options.token",
    "a string or a function",
    token,
  );
  const schema = parseSchema(options.schema);
  const maxRewindMs = check.durationMs(options.maxRewindMs, 10_000, "options.maxRewindMs") ?? 500;
  const warnings = new Set<string>();
  const oneSeatPerSub = check.boolean(options.oneSeatPerSub ?? false, "options.oneSeatPerSub");
  const persistent = check.boolean(options.persistent ?? false, "options.persistent");
  const forbidsClientRooms = !check.boolean(options.clientsCreateRooms ?? true, "options.clientsCreateRooms");
  const newerOption = Object.entries({
    oneSeatPerSub,
    persistent,
    checkOptions: options.checkOptions,
    clientsCreateRooms: forbidsClientRooms,
    queues: options.queues,
  }).find(([, isSet]) => isSet)?.[0];
  return {
    declaration: create(DeclarationSchema, {
      protocolVersion,
      revision,
      game: check.text(game, "options.game"),
      schema: schemaToWire(schema),
      capacity: count(options.capacity, "options.capacity"),
      tickRate: count(options.tickRate, "options.tickRate"),
      sendEvery: count(options.sendEvery, "options.sendEvery"),
      graceMs: wholeMs(options.graceMs, "options.graceMs"),
      lingerMs: wholeMs(options.lingerMs, "options.lingerMs"),
      maxRewindMs: Math.ceil(maxRewindMs),
      oneSeatPerSub,
      persistent,
      forbidsClientRooms,
      queues: declareQueues(queues),
      // Whether a room's rules have an `admit` is not known until they are created.
      admits: true,
    }),
    schema,
    definition: {
      game,
      layouts: layoutsOf(schema),
      maxRewindMs,
      persistent,
      checkOptions,
      create: options.create as unknown as Definition["create"],
      // In a microtask, so that an `onError` that throws cannot interrupt a room's turn.
      onError: (error) => queueMicrotask(() => onError(error)),
      warn(message) {
        if (!warnings.has(message)) console.warn(`${game}: ${message}`);
        warnings.add(message);
      },
    },
    queues,
    newerFeature: newerOption ?? newerFeatureIn(schema),
    token: () => resolveToken(token),
  };
}
