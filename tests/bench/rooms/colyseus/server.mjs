// Serves the arena on a free loopback port, which it tells its parent, and ends when the parent does.
import { Server } from "@colyseus/core";
import { WebSocketTransport } from "@colyseus/ws-transport";
import { Arena } from "./arena.mjs";

const transport = new WebSocketTransport();
const server = new Server({ transport, greet: false, gracefullyShutdown: false });
server.define("arena", Arena).filterBy(["room"]);
await server.listen(0, "127.0.0.1");
process.on("disconnect", () => process.exit());
process.send(transport.server.address().port);
