import NodeWebSocket from "ws";

export const socketOptions = {
  perMessageDeflate: false,
  // The protocol's limit for a server's message.
  maxPayload: 16 * 1024 * 1024,
  // In milliseconds: a server that has stopped answering must not keep the process alive.
  closeTimeout: 1000,
};

/** `ws` has the browser's interface, as far as this package uses it. */
export function openWebSocket(url: string): WebSocket {
  return new NodeWebSocket(url, socketOptions) as unknown as WebSocket;
}

/** Here only a proxy closes a socket with 1001. */
export const outlivesPages: boolean = true;

// Node 18 has no global `crypto`.
export { randomBytes } from "node:crypto";
