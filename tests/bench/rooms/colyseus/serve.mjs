import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";

/** Serves the games on a free loopback port, which it tells the parent process, and ends when the parent does. */
export async function serve(
  games,
  transport = new WebSocketTransport(),
  port = () => transport.server.address().port,
) {
  const server = new Server({ transport, greet: false, gracefullyShutdown: false });
  for (const [name, game] of Object.entries(games)) server.define(name, game).filterBy(["room"]);
  await server.listen(0, "127.0.0.1");
  process.on("disconnect", () => process.exit());
  process.send(port());
}
