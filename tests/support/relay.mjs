import { once } from "node:events";
import { connect, createServer } from "node:net";

/** Passes TCP connections on to `server` until the test ends, and breaks them on demand. */
export async function startRelay(test, server) {
  const sockets = [];
  const downstream = [];
  let target = server;

  const listener = createServer({ noDelay: true }, (near) => {
    if (!target) return near.destroy();
    const { hostname, port } = new URL(target.httpUrl);
    const far = connect({ host: hostname, port, noDelay: true });
    near.on("error", () => far.destroy()).pipe(far);
    far.on("error", () => near.destroy()).pipe(near);
    far.on("data", (bytes) => downstream.push(bytes));
    sockets.push(near, far);
  });
  await once(listener.listen(0, "127.0.0.1"), "listening");

  const address = `127.0.0.1:${listener.address().port}`;
  const relay = {
    httpUrl: `http://${address}`,
    wsUrl: `ws://${address}`,
    /** Every byte that the server has sent. */
    received: () => Buffer.concat(downstream),
    /** Breaks the connections that are open. */
    reset() {
      for (const socket of sockets.splice(0)) socket.destroy();
    },
    /** The same, and takes no new ones until `mend`. */
    cut() {
      target = undefined;
      relay.reset();
    },
    mend(to = server) {
      target = to;
    },
    /** The connections stay open, and lose all that is sent. */
    freeze() {
      for (const socket of sockets) socket.unpipe().resume();
    },
  };
  test.after(() => {
    relay.cut();
    listener.close();
  });
  return relay;
}
