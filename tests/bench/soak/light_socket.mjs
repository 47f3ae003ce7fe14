// Just enough of a WebSocket for the gateway's whole frames. With `ws`, a thousand clients would need a core.
import { connect } from "node:net";
import { CloseCode } from "tickwire";
import { closeFrame, frame, handshake, opcodes } from "../../integration/raw_websocket.mjs";

/** All sockets read into this, so a message is valid only while it is being handled. */
const sharedBuffer = Buffer.alloc(65_536);
const nothing = Buffer.alloc(0);

/** Where the payload of the frame at `at` lies. The end is beyond the bytes if the frame is not all there. */
function payloadOf(bytes, at) {
  const length = bytes[at + 1] ?? 0;
  const start = at + ({ 126: 4, 127: 10 }[length] ?? 2);
  if (length < 126 || start > bytes.length) return [start, start + length];
  return [start, start + (length === 126 ? bytes.readUInt16BE(at + 2) : bytes.readUInt32BE(at + 6))];
}

export class LightSocket {
  onMessage;
  #greeting;
  #unread = nothing;
  #code = CloseCode.lost;

  /** Sends `greeting` once it is open. `closed` resolves to the close code. */
  constructor(url, greeting) {
    const { hostname: host, port } = new URL(url);
    const onread = { buffer: sharedBuffer, callback: (size) => this.#read(sharedBuffer.subarray(0, size)) };
    this.#greeting = greeting;
    this.tcp = connect({ host, port, noDelay: true, onread }).on("error", () => this.tcp.destroy());
    this.tcp.write(handshake());
    this.closed = new Promise((resolve) => this.tcp.on("close", () => resolve(this.#code)));
  }

  write(frames) {
    if (this.tcp.writable) this.tcp.write(frames);
  }

  leave() {
    if (this.tcp.writable) this.tcp.end(closeFrame(CloseCode.normal));
  }

  #read(fresh) {
    const bytes = this.#unread.length > 0 ? Buffer.concat([this.#unread, fresh]) : fresh;
    const used = this.#greeting ? this.#readResponse(bytes) : this.#readFrames(bytes, 0);
    this.#unread = used === bytes.length ? nothing : Buffer.from(bytes.subarray(used));
  }

  #readResponse(bytes) {
    const end = bytes.indexOf("\r\n\r\n");
    if (end < 0) return 0;
    this.write(frame(opcodes.binary, this.#greeting));
    this.#greeting = undefined;
    return this.#readFrames(bytes, end + 4);
  }

  #readFrames(bytes, from) {
    let at = from;
    while (at < bytes.length) {
      const [start, end] = payloadOf(bytes, at);
      if (end > bytes.length) break;
      const opcode = bytes[at] & 0x0f;
      if (opcode === opcodes.binary) this.onMessage?.(bytes.subarray(start, end));
      if (opcode === opcodes.close) {
        this.#code = bytes.readUInt16BE(start);
        this.leave();
      }
      at = end;
    }
    return at;
  }
}
