/** The browser's socket. In Node, the package's `#websocket` is websocket.node.ts instead. */
export function openWebSocket(url: string): WebSocket {
  return new WebSocket(url);
}

/** A browser closes a page's sockets with 1001 when the page goes, so here that code is a sign of leaving. */
export const outlivesPages: boolean = false;

export const randomBytes = (count: number): Uint8Array => crypto.getRandomValues(new Uint8Array(count));
