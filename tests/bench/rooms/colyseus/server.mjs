// Serves the games on a free loopback port, which it tells its parent, and ends when the parent does.
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Arena } from "./arena.mjs";
import { fieldGames } from "./field.mjs";

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
for (const [name, game] of Object.entries({ arena: Arena, ...fieldGames }))
  server.define(name, game).filterBy(["room"]);
await server.listen(0, "127.0.0.1");
process.on("disconnect", () => process.exit());
process.send(transport.server.address().port);
