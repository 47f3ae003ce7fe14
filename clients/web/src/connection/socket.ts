import { openWebSocket } from "#websocket";
import { encodeText } from "../wasm/tape.js";
import { CloseCode, type Closure } from "./closure.js";

const maxReasonBytes = 123;

export interface SocketListener {
  open(): void;
  message(data: Uint8Array | string): void;
  close(closure: Closure): void;
}

/** One WebSocket, which reports nothing once it is told to close. */
export class Socket {
  readonly #socket: WebSocket;

  constructor(url: string, listener: SocketListener) {
    let opened = false;
    let cause = "";
    const socket = openWebSocket(url);
    socket.binaryType = "arraybuffer";
    socket.onopen = () => {
      opened = true;
      listener.open();
    };
    socket.onmessage = ({ data }) => listener.message(typeof data === "string" ? data : new Uint8Array(data));
    // A close event follows. Node tells the cause, and browsers keep it to themselves.
    socket.onerror = (event) => {
      if ("message" in event && event.message) cause = `: ${event.message}`;
    };
    socket.onclose = ({ code, reason }) => {
      // The query may hold a secret.
      const failure = `${opened ? "lost the connection to" : "could not reach"} ${url.split("?")[0]}${cause}`;
      listener.close({ code, reason: code === CloseCode.lost ? failure : reason });
    };
    this.#socket = socket;
  }

  send(bytes: Uint8Array): void {
    // While the closing handshake runs, browsers log an error for each send.
    if (this.#socket.readyState === this.#socket.OPEN) this.#socket.send(bytes);
  }

  close({ code, reason }: Closure): void {
    const socket = this.#socket;
    socket.onopen = socket.onmessage = socket.onclose = null;
    // Browsers throw at the codes that are reserved for themselves, and at a reason that does not fit.
    const characters = [...reason].slice(0, maxReasonBytes);
    while (encodeText(characters.join("")).length > maxReasonBytes) characters.pop();
    socket.close(code >= 3000 ? code : CloseCode.normal, characters.join(""));
  }
}
