// The arena on Bun, whose WebSockets are uWebSockets.
import { BunWebSockets } from "@colyseus/bun-websockets";
import { Arena } from "./arena.mjs";
import { serve } from "./serve.mjs";

const transport = new BunWebSockets();
// The transport has no public way to tell its port.
await serve({ arena: Arena }, transport, () => transport._server.port);
