import type { Command, Core } from "../wasm/core.js";
import { CloseCode, type Closure } from "./closure.js";
import { Socket } from "./socket.js";
import { resolveToken, type Token } from "./token.js";

/**
 * Gives a core its socket and its timer. Arriving messages drive it, so it keeps its seat in a hidden tab,
 * where no frames are drawn and timers are slow. The core decides when to reconnect, each time on a new socket.
 */
export class Connection {
  readonly #core: Core;
  readonly #url: string;
  readonly #token: Token | undefined;
  readonly #onChange: () => void;
  #socket: Socket | undefined;
  /** Grows when an attempt to connect is given up, so that a token that comes late opens nothing. */
  #attempt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #wakeAt = Number.POSITIVE_INFINITY;

  /** `onChange` is called whenever the core may have changed. */
  constructor(core: Core, url: string, token: Token | undefined, onChange: () => void) {
    this.#core = core;
    this.#url = url;
    this.#token = token;
    this.#onChange = onChange;
  }

  /** Lets the core act on the time that has passed. The first call opens the socket. */
  wake(): void {
    this.#core.poll(performance.now());
    this.#wakeAt = Number.POSITIVE_INFINITY;
    this.flush();
  }

  /** Carries out what the core wants. Due after every call to it. */
  flush(): void {
    const core = this.#core;
    while (core.commands.length > 0) this.#carryOut(core.commands.shift() as Command);
    // Waking early does no harm, so a deadline that moves later leaves the timer alone.
    if (core.deadline < this.#wakeAt) this.#setTimer();
    if (core.end && core.deadline === Number.POSITIVE_INFINITY) clearTimeout(this.#timer);
    this.#onChange();
  }

  /** Closes the socket and stops the timer. The core learns of that only in `thaw`, so it does not reconnect. */
  freeze(closure: Closure): void {
    this.#close(closure);
    clearTimeout(this.#timer);
    this.#wakeAt = Number.NEGATIVE_INFINITY;
  }

  thaw(): void {
    this.#core.handleClose({ code: CloseCode.goingAway, reason: "the page was away" }, performance.now());
    this.wake();
  }

  #setTimer(): void {
    clearTimeout(this.#timer);
    this.#wakeAt = this.#core.deadline;
    this.#timer = setTimeout(() => this.wake(), Math.max(1, Math.ceil(this.#wakeAt - performance.now())));
  }

  #carryOut(command: Command): void {
    if (command.type === "connect") this.#connect();
    if (command.type === "send") this.#socket?.send(command.bytes);
    if (command.type === "disconnect") this.#close(command.closure);
  }

  #close(closure: Closure): void {
    this.#attempt++;
    this.#socket?.close(closure);
  }

  #connect(): void {
    if (typeof this.#token === "function") void this.#openWithFreshToken();
    else this.#open();
  }

  async #openWithFreshToken(): Promise<void> {
    const attempt = this.#attempt;
    const token = await resolveToken(this.#token).catch((error) => ({
      code: CloseCode.lost,
      reason: `options.token failed: ${error?.message ?? error}`,
    }));
    if (attempt !== this.#attempt) return;
    if (typeof token === "string") {
      this.#core.setToken(token);
      this.#open();
    } else {
      this.#core.handleClose(token, performance.now());
    }
    this.flush();
  }

  #open(): void {
    const core = this.#core;
    try {
      this.#socket = new Socket(this.#url, {
        open: () => {
          core.handleOpen(performance.now());
          this.flush();
        },
        message: (data) => {
          core.handleMessage(data, performance.now());
          this.flush();
        },
        close: (closure) => {
          core.handleClose(closure, performance.now());
          this.flush();
        },
      });
    } catch (error) {
      // As when an https page asks for a ws address.
      core.handleClose({ code: CloseCode.lost, reason: String(error) }, performance.now());
    }
  }
}
