// Bun's server is uWebSockets. Publishing to a topic keeps the whole fan-out in its native code.
import { relay } from "./relay.mjs";

const server = globalThis.Bun.serve({
  hostname: "127.0.0.1",
  port: 0,
  fetch: (request) => (server.upgrade(request) ? undefined : new Response(null, { status: 400 })),
  websocket: {
    perMessageDeflate: false,
    open: (socket) => socket.subscribe("room"),
    message() {},
  },
});
relay(server.port, (snapshot) => server.publish("room", snapshot));
