/** The browser's socket. In Node, the package's `#websocket` is websocket.node.ts instead. */
export function openWebSocket(url: string): WebSocket {
  return new WebSocket(url);
}
