import { once } from "node:events";
import WebSocket from "ws";
import { eventually } from "../support/server.mjs";

/** The address that the server has printed. */
export const consoleAddress = (server) =>
  eventually(() => /The console is at (http[^\s,]+)/.exec(server.logs)?.[1]);

export const keyOf = async (server) => (await consoleAddress(server)).split("#key=")[1];

/** Speaks to the console as its page does. `latest` has the last message of each type, and `bytes` counts all. */
export async function signIn(t, httpUrl, credential, headers = {}) {
  const socket = new WebSocket(`${httpUrl.replace("http", "ws")}/console/ws`, { headers });
  const page = {
    latest: {},
    bytes: 0,
    closed: new Promise((resolve) => socket.on("close", (code, reason) => resolve(`${code} ${reason}`))),
    send: (request) => socket.send(Buffer.from(JSON.stringify(request))),
  };
  socket.on("message", (bytes) => {
    page.bytes += bytes.length;
    const message = JSON.parse(bytes);
    page.latest[message.type] = message;
  });
  await once(socket, "open");
  t.after(() => socket.close());
  page.send({ type: "signIn", credential });
  return page;
}
