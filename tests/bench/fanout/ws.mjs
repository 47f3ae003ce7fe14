import { once } from "node:events";
import { WebSocketServer } from "ws";
import { relay } from "./relay.mjs";

const server = new WebSocketServer({ host: "127.0.0.1", port: 0, perMessageDeflate: false });
const room = new Set();
server.on("connection", (socket) => {
  socket.once("message", () => room.add(socket));
  // The load client ends without closing, which resets its connections.
  socket.on("error", () => socket.terminate());
});
await once(server, "listening");
relay(server.address().port, (snapshot) => {
  for (const socket of room) socket.send(snapshot);
});
