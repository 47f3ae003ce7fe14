import type { Message, Request } from "./protocol.js";

const unauthorized = 4012;
const retryMs = 1000;

export interface LinkListener {
  onMessage(message: Message): void;
  /** The link tries again by itself. */
  onLoss(reason: string): void;
  /** The link waits for another credential. */
  onRefusal(reason: string): void;
}

/** The WebSocket to the server. It is closed while the tab is hidden, so a forgotten tab costs the server nothing. */
export class Link {
  #credential: string | undefined;
  #socket: WebSocket | undefined;
  #isSignedIn = false;
  #retry: ReturnType<typeof setTimeout> | undefined;

  constructor(private readonly listener: LinkListener) {
    document.addEventListener("visibilitychange", () => this.#connect());
  }

  signIn(credential: string): void {
    this.#credential = credential;
    this.#connect();
  }

  /** Returns false, and drops the request, unless the page is signed in. */
  send(request: Request): boolean {
    if (this.#isSignedIn) this.#write(request);
    return this.#isSignedIn;
  }

  #write(request: Request): void {
    this.#socket?.send(new TextEncoder().encode(JSON.stringify(request)));
  }

  #connect(): void {
    clearTimeout(this.#retry);
    if (this.#socket) this.#socket.onclose = this.#socket.onmessage = null;
    this.#socket?.close();
    this.#isSignedIn = false;
    const credential = this.#credential;
    if (credential === undefined || document.hidden) return;

    const socket = new WebSocket(new URL("console/ws", location.href).href.replace(/^http/, "ws"));
    this.#socket = socket;
    socket.binaryType = "arraybuffer";
    socket.onopen = () => this.#write({ type: "signIn", credential });
    socket.onmessage = ({ data }) => {
      this.#isSignedIn = true;
      this.listener.onMessage(JSON.parse(new TextDecoder().decode(data)));
    };
    socket.onclose = ({ code, reason }) => {
      this.#isSignedIn = false;
      if (code === unauthorized) {
        this.#credential = undefined;
        this.listener.onRefusal(reason);
      } else {
        this.#retry = setTimeout(() => this.#connect(), retryMs);
        this.listener.onLoss(reason);
      }
    };
  }
}
