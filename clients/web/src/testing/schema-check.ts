import { create, toBinary } from "@bufbuild/protobuf";
import { ServerMessageSchema } from "../generated/tickwire/v1/client_pb.js";
import type { Plan } from "../host/plan.js";
import type { Rates } from "../schema/schema.js";
import { Core } from "../wasm/core.js";
import { loadEngine } from "../wasm/engine.js";

/**
 * Rejects if the server would refuse the game's schema or rates. The client's core has the server's C++ for that, and
 * runs it on each Welcome.
 */
export async function checkAsServerWould({ declaration }: Plan, { tickRate, sendEvery }: Rates): Promise<void> {
  const core = new Core(await loadEngine(), { game: "game" });
  const value = { schema: declaration.schema, tickRate, sendEvery, player: 1, epoch: 1n, capabilities: 1n };
  const welcome = create(ServerMessageSchema, { body: { case: "welcome", value } });
  core.poll(0);
  core.handleOpen(0);
  core.handleMessage(toBinary(ServerMessageSchema, welcome), 0);
  const reason = core.closure?.reason.replace("the server's Welcome is wrong: ", "");
  core.leave(0);
  if (reason) throw new TypeError(`the server would refuse the game ${declaration.game}: ${reason}`);
}
