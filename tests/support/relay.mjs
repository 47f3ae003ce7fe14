import { once } from "node:events";
import { connect, createServer } from "node:net";
import { pipeline } from "node:stream";

/** Passes TCP connections on to `server` until the test ends, except from `cut` to `mend`, which may name another. */
export async function startRelay(test, server) {
  const sockets = new Set();
  let target = server;

  const relay = createServer({ noDelay: true }, (socket) => {
    if (!target) return socket.destroy();
    const { hostname, port } = new URL(target.httpUrl);
    sockets.add(socket);
    pipeline(socket, connect({ host: hostname, port, noDelay: true }), socket, () => sockets.delete(socket));
  });
  await once(relay.listen(0, "127.0.0.1"), "listening");

  function cut() {
    target = undefined;
    for (const socket of sockets) socket.destroy();
  }
  function mend(to = server) {
    target = to;
  }
  test.after(() => {
    cut();
    relay.close();
  });
  return { httpUrl: `http://127.0.0.1:${relay.address().port}`, cut, mend };
}
