import { on, once } from "node:events";
import { host } from "tickwire/host";
import { WebSocketServer } from "ws";
import {
  create,
  fromBinary,
  HostMessageSchema,
  HostNoticeSchema,
  toBinary,
} from "../../support/protocol.mjs";

/** The server's end of one host's connection. A notice or a call is written as `{ kind: fields }`. */
class Line {
  constructor(socket) {
    this.socket = socket;
    this.messages = on(socket, "message");
  }

  async receive() {
    const [bytes] = (await this.messages.next()).value;
    return fromBinary(HostMessageSchema, new Uint8Array(bytes)).body.value;
  }

  send(notice) {
    this.socket.send(toBinary(HostNoticeSchema, create(HostNoticeSchema, withBody(notice))));
  }

  accept() {
    this.send({ acceptance: { tickRate: 50, sendEvery: 2 } });
  }

  /** Resolves to the Report. */
  turn(calls, room = 1n) {
    this.send({ turn: { room, calls: calls.map(withBody) } });
    return this.receive();
  }
}

function withBody(shorthand) {
  const [[kind, value]] = Object.entries(shorthand);
  return { body: { case: kind, value } };
}

/** Lasts as long as test `t`. `nextLine` resolves to the next connection, once it has its `declaration`. */
export async function startFakeGateway(t) {
  const server = new WebSocketServer({ host: "127.0.0.1", port: 0, path: "/host" });
  await once(server, "listening");
  t.after(() => server.close());
  const connections = on(server, "connection");
  server.prependListener("connection", (socket) => {
    socket.line = new Line(socket);
  });
  return {
    url: `ws://127.0.0.1:${server.address().port}`,
    async nextLine() {
      const [{ line }] = (await connections.next()).value;
      line.declaration = await line.receive();
      return line;
    },
  };
}

/** A host that a fake gateway has accepted. `errors` collects the messages that its `onError` is given. */
export async function startAcceptedHost(t, options) {
  const gateway = await startFakeGateway(t);
  const errors = [];
  const onError = ({ message }) => errors.push(message);
  const defaults = { game: "pong", schema: { entities: {} }, create: () => ({}), onError };
  const starting = host(gateway.url, { ...defaults, ...options });
  const line = await gateway.nextLine();
  line.accept();
  const running = await starting;
  t.after(() => running.stop().catch(() => {}));
  return { gateway, line, running, errors };
}
