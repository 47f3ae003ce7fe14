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

  /** Resolves to the next message of the kind, and skips others. */
  async receive(kind) {
    for (;;) {
      const [bytes] = (await this.messages.next()).value;
      const { body } = fromBinary(HostMessageSchema, new Uint8Array(bytes));
      if (body.case === kind) return body.value;
    }
  }

  send(notice) {
    this.socket.send(toBinary(HostNoticeSchema, create(HostNoticeSchema, withBody(notice))));
  }

  accept(acceptance = {}) {
    this.send({ acceptance: { tickRate: 50, sendEvery: 2, ...acceptance } });
  }

  /** Resolves to the Report. */
  turn(calls, room = 1n) {
    this.send({ turn: { room, calls: calls.map(withBody) } });
    return this.receive("report");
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
      line.declaration = await line.receive("declaration");
      return line;
    },
  };
}

/**
 * A host that a fake gateway has accepted, by default at revision 0 of the protocol. `errors` collects the
 * messages that its `onError` is given.
 */
export async function startAcceptedHost(t, options, acceptance) {
  const gateway = await startFakeGateway(t);
  const errors = [];
  const onError = ({ message }) => errors.push(message);
  const defaults = { game: "pong", schema: { entities: {} }, create: () => ({}), onError };
  const starting = host(gateway.url, { ...defaults, ...options });
  const line = await gateway.nextLine();
  line.accept(acceptance);
  const running = await starting;
  t.after(() => running.stop().catch(() => {}));
  return { gateway, line, running, errors };
}

export const open = { open: { name: "hall", firstEntity: 7n } };
export const join = (player, more) => ({ join: { player, ...more } });
export const tick = (frame) => ({ tick: { frame: BigInt(frame) } });

/** Opens room 1, and gives the test its `world` and its `first` Report. */
export async function openRoom(t, schema, rules = {}, options = {}, acceptance = { revision: 1 }) {
  let world;
  function create(made) {
    world = made;
    return rules;
  }
  const started = await startAcceptedHost(t, { schema, create, ...options }, acceptance);
  const first = await started.line.turn([open]);
  return { ...started, world, first };
}
