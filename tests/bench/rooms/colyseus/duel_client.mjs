import { Client } from "@colyseus/sdk";
import { startChild } from "../../state/child.mjs";

/** `node` is the program that runs the server. */
export function colyseus(node) {
  return {
    name: "Colyseus",
    async start() {
      const server = startChild(new URL("duel_server.mjs", import.meta.url), [], node);
      const client = new Client(`ws://127.0.0.1:${await server.answer()}`);
      return {
        pids: [server.process.pid],
        async join(_, name) {
          const room = await client.joinOrCreate("duel", name ? { room: name } : {});
          room.reconnection.enabled = false;
          return { room: room.roomId, leave: () => room.connection.close() };
        },
        stop: () => server.stop(),
      };
    },
  };
}
