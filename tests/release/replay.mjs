// Sends recorded messages to a server. Each waits for what it had waited for when it was recorded, not for a clock.
import { once } from "node:events";
import WebSocket from "ws";
import { eventually } from "../support/server.mjs";
import { decode, wrap } from "./protocol.mjs";

export const bodiesOf = (messages, kind) =>
  messages.filter(({ body }) => body.case === kind).map(({ body }) => body.value);

/** The calls that do not come with every tick, and so are the same in each run. */
export function milestonesIn(notices) {
  const calls = bodiesOf(notices, "turn").flatMap((turn) => turn.calls);
  return calls.filter(({ body }) => body.case !== "tick" && body.case !== "applyInput");
}

/** A WebSocket that decodes what it receives as the release's `type`. */
class Peer {
  received = [];
  /** `{code, reason}`, once the socket has closed. */
  closure;
  #failure;

  constructor(url, type) {
    this.socket = new WebSocket(url);
    this.opened = once(this.socket, "open");
    this.socket.on("close", (code, reason) => {
      this.closure = { code, reason: String(reason) };
    });
    this.socket.on("message", (bytes) => {
      try {
        this.received.push(decode(type, bytes));
        this.handle(this.received.at(-1).body);
      } catch (error) {
        this.#failure ??= error;
      }
    });
  }

  /** Fails at once if a message could not be decoded, or the socket has closed with the condition unmet. */
  until(condition) {
    return eventually(() => {
      if (this.#failure) throw this.#failure;
      const result = condition();
      if (!result && this.closure)
        throw new Error(`closed with ${this.closure.code}: ${this.closure.reason}`);
      return result;
    });
  }

  closed() {
    return this.until(() => this.closure);
  }
}

export class ReplayedClient extends Peer {
  welcome;
  snapshots = [];
  /** The updates that are still to be sent. */
  #waiting = [];

  /** Resolves once the first snapshot has come. */
  static async join(server, joinMessage) {
    const client = new ReplayedClient(`${server.wsUrl}/ws`, "ServerMessage");
    await client.opened;
    client.socket.send(joinMessage);
    await client.until(() => client.snapshots.length > 0);
    return client;
  }

  /** A spectator that is sent whole states. */
  static witness(server, { game, room }) {
    const join = { protocolVersion: 1, game, room, spectator: true, plainStates: true };
    return ReplayedClient.join(server, wrap("ClientMessage", "join", join));
  }

  /** Resolves when all the updates have been sent. */
  replay(updates) {
    this.#waiting = [...updates];
    this.#sendDueUpdates();
    return this.until(() => this.#waiting.length === 0);
  }

  handle({ case: kind, value }) {
    if (kind === "welcome") this.welcome = value;
    if (kind !== "snapshot") return;
    this.snapshots.push(value);
    if (this.#waiting.length > 0) return this.#sendDueUpdates();
    // Outside the recording, acks keep the snapshots coming.
    this.socket.send(wrap("ClientMessage", "update", { snapshotsReceived: BigInt(this.snapshots.length) }));
  }

  #sendDueUpdates() {
    const isDue = (bytes) =>
      decode("ClientMessage", bytes).body.value.snapshotsReceived <= this.snapshots.length;
    while (this.#waiting.length > 0 && isDue(this.#waiting[0])) this.socket.send(this.#waiting.shift());
  }
}

/** Answers each turn with the next recorded report, or repeats the last state while that report is not due. */
export class ReplayedHost extends Peer {
  /** `{bytes, milestones}`: a report, and how many milestones had come before it. */
  #waiting = [];
  #lastState = {};

  /** Resolves once the declaration has been accepted. */
  static async declare(server, [declaration, ...reports]) {
    const host = new ReplayedHost(`${server.wsUrl}/host`, "HostNotice");
    host.#waiting = reports;
    await host.opened;
    host.socket.send(declaration.bytes);
    await host.until(() => host.received.length > 0);
    return host;
  }

  handle({ case: kind, value: turn }) {
    if (kind !== "turn") return;
    if (this.#waiting[0]?.milestones <= milestonesIn(this.received).length) {
      const { bytes } = this.#waiting.shift();
      const { properties, entities } = decode("HostMessage", bytes).body.value;
      this.#lastState = { properties, entities };
      this.socket.send(bytes);
    } else {
      this.socket.send(wrap("HostMessage", "report", { room: turn.room, ...this.#lastState }));
    }
  }
}
