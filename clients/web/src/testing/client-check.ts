import { create, toBinary } from "@bufbuild/protobuf";
import { CloseCode } from "../connection/closure.js";
import { ServerMessageSchema } from "../generated/tickwire/v1/client_pb.js";
import type { Plan } from "../host/plan.js";
import type { Rates } from "../schema/schema.js";
import { Core } from "../wasm/core.js";
import { loadEngine } from "../wasm/engine.js";

/** Tries `action` on a real client that has just joined, and is then thrown away. So it throws what a client would. */
export type ClientCheck = (action: (client: Core) => void) => void;

/**
 * Rejects if the server would refuse the game's schema or rates. The client's core has the server's C++ for that, and
 * runs it on each Welcome.
 */
export async function clientCheckOf(
  { declaration }: Plan,
  { tickRate, sendEvery }: Rates,
): Promise<ClientCheck> {
  const engine = await loadEngine();
  const value = { schema: declaration.schema, tickRate, sendEvery, player: 1, epoch: 1n, capabilities: 1n };
  const welcome = toBinary(
    ServerMessageSchema,
    create(ServerMessageSchema, { body: { case: "welcome", value } }),
  );
  const check: ClientCheck = (action) => {
    const core = new Core(engine, { game: "game" });
    try {
      core.poll(0);
      core.handleOpen(0);
      core.handleMessage(welcome, 0);
      action(core);
    } finally {
      // A final close frees the C++ half at once, where leaving would wait for the events to be handled.
      core.handleClose({ code: CloseCode.kicked, reason: "" }, 0);
    }
  };
  check(({ closure }) => {
    const reason = closure?.reason.replace("the server's Welcome is wrong: ", "");
    if (reason) throw new TypeError(`the server would refuse the game ${declaration.game}: ${reason}`);
  });
  return check;
}
