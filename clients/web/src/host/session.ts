import WebSocket from "ws";
import { CloseCode, type Closure } from "../connection/closure.js";
import { socketOptions } from "../connection/websocket.node.js";
import type { Acceptance, QueueCall } from "../generated/tickwire/v1/host_pb.js";
import { needsNewerServer } from "./first-revision.js";
import { limits } from "./limits.js";
import { decode, encode } from "./messages.js";
import { settlesWithin } from "./patience.js";
import type { Plan } from "./plan.js";
import { answerCall } from "./queues.js";
import { Rooms } from "./rooms.js";

const pingEveryMs = 2500;
/**
 * The timeout counts pings and not time, so that a pause of this process is not mistaken for a silent server.
 */
const maxUnansweredPings = 4;
/** How long a host that stops waits for its rooms to be saved, and one that has drained for the rules' promises. */
const patienceMs = 3000;
const stopped = { code: CloseCode.normal, reason: "the host has stopped" };

/** One connection to the server, and the rooms that live as long as it does. */
export class Session {
  /** Resolves once the connection and all its rooms have ended. */
  readonly ended: Promise<Closure>;
  readonly #socket: WebSocket;
  readonly #plan: Plan;
  readonly #onAccepted: () => void;
  #rooms: Rooms | undefined;
  /** Set if the host closed the connection. */
  #verdict: Closure | undefined;
  #unansweredPings = 0;
  #isDraining = false;
  #isStopping = false;

  constructor(url: URL, plan: Plan, token: string, onAccepted: () => void) {
    this.#plan = plan;
    this.#onAccepted = onAccepted;
    const declaration = encode({ case: "declaration", value: { ...plan.declaration, token } });
    const socket = new WebSocket(url, { ...socketOptions, maxPayload: limits.noticeBytes });
    this.#socket = socket;
    const pinger = setInterval(() => this.#ping(), pingEveryMs);
    let cause = "";

    socket.on("open", () => socket.send(declaration));
    socket.on("message", (data) => this.#handle(data as Uint8Array));
    socket.on("pong", () => {
      if (this.#rooms) this.#unansweredPings = 0;
    });
    socket.on("error", (error) => {
      cause = `: ${error.message}`;
    });
    this.ended = new Promise((resolve) => {
      socket.on("close", (code, reason) => {
        clearInterval(pinger);
        this.#rooms?.endAll();
        // The query may hold a secret.
        const loss = `${this.#rooms ? "lost the connection to" : "could not reach"} ${url.origin}${url.pathname}`;
        const closure = this.#verdict ?? {
          code,
          reason: code === CloseCode.lost ? loss + cause : String(reason),
        };
        const rooms = this.#isDraining && !this.#isStopping ? this.#rooms : undefined;
        resolve(rooms ? settlesWithin(patienceMs, rooms.finished()).then(() => closure) : closure);
      });
    });
  }

  /** Has the rooms move or play to their end. The session then ends. */
  drain(): void {
    const canAsk = !this.#isDraining && !this.#verdict && (this.#rooms?.revision ?? 0) >= 2;
    if (canAsk) this.#socket.send(encode({ case: "drain", value: {} }));
    this.#isDraining = true;
    this.#closeIfDone();
  }

  /** Ends the session as soon as the rooms that can move have moved. */
  stop(): void {
    this.#isStopping = true;
    this.#closeIfDone();
    this.drain();
    void settlesWithin(patienceMs, this.ended).then(() => this.#close(stopped));
  }

  /** A server that knows of draining closes the connection itself, once it has stored the saves. */
  #closeIfDone(): void {
    const rooms = this.#rooms;
    const hasDrainedAlone = this.#isDraining && rooms?.isEmpty && rooms.revision < 2;
    if (!rooms || hasDrainedAlone || (this.#isStopping && !rooms.hasSaved)) this.#close(stopped);
  }

  #close(closure: Closure): void {
    this.#verdict ??= closure;
    this.#socket.close(closure.code, closure.reason);
  }

  #ping(): void {
    if (this.#unansweredPings++ >= maxUnansweredPings) {
      this.#close({ code: CloseCode.timedOut, reason: "the server does not answer" });
    } else if (this.#socket.readyState === WebSocket.OPEN) {
      this.#socket.ping();
    }
  }

  #handle(data: Uint8Array): void {
    if (this.#verdict) return;
    this.#unansweredPings = 0;
    const body = decode(data);
    if (!body) {
      this.#close({ code: CloseCode.malformedMessage, reason: "the server's message is no HostNotice" });
    } else if (body.case === "acceptance") {
      this.#handleAcceptance(body.value);
    } else if (body.case === "turn") {
      this.#rooms?.takeTurn(body.value);
    } else if (body.case === "roomClosed") {
      this.#rooms?.end(body.value);
      if (this.#isDraining) this.#closeIfDone();
    } else if (body.case === "queueCall") {
      void this.#answer(body.value);
    }
  }

  async #answer(call: QueueCall): Promise<void> {
    const { queues, definition } = this.#plan;
    const value = await answerCall(queues[call.queue] ?? {}, call, (rule, cause) =>
      definition.onError(
        new Error(`${definition.game}: ${rule} of the queue ${call.queue} failed`, { cause }),
      ),
    );
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(encode({ case: "queueAnswer", value }));
  }

  #handleAcceptance(acceptance: Acceptance): void {
    const { definition, newerFeature } = this.#plan;
    // An older server would ignore what it does not know, and so show secrets to everyone.
    if (acceptance.revision === 0 && newerFeature) {
      this.#close({ code: CloseCode.unsupportedVersion, reason: needsNewerServer(newerFeature) });
      return;
    }
    this.#rooms ??= new Rooms(definition, acceptance, (message) => this.#socket.send(message));
    this.#onAccepted();
  }
}
