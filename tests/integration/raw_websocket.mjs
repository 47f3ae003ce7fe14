// A WebSocket client written from RFC 6455 alone, so that it can break the rules and see the server's own bytes.
import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { connect } from "node:net";
import { eventually } from "../support/server.mjs";

const promptly = { intervalMs: 1 };

export const opcodes = { continuation: 0, text: 1, binary: 2, close: 8, ping: 9, pong: 10 };

/** The example of section 1.3. */
export const sample = { key: "dGhlIHNhbXBsZSBub25jZQ==", accept: "s3pPLMBiTxaQ9kYGzzhZRbK+xOo=" };

/** A header whose value is undefined is left out. */
export function handshake(changes = {}, requestLine = "GET /ws HTTP/1.1") {
  const headers = {
    Host: "localhost",
    Upgrade: "websocket",
    Connection: "Upgrade",
    "Sec-WebSocket-Key": sample.key,
    "Sec-WebSocket-Version": "13",
    ...changes,
  };
  const lines = Object.entries(headers).flatMap(([name, value]) => (value ? `${name}: ${value}` : []));
  return Buffer.from([requestLine, ...lines, "", ""].join("\r\n"));
}

/** How many bytes follow the second of a header, for a length in its shortest form. */
function lengthBytesFor(length) {
  if (length < 126) return 0;
  return length < 65_536 ? 2 : 8;
}

/** Section 5.2. `length` is what the header claims. An empty `mask` leaves the frame unmasked. */
export function frame(opcode, content = "", options = {}) {
  const payload = Buffer.from(content);
  const { fin = true, reserved = 0, mask = randomBytes(4), length = payload.length } = options;
  const { lengthBytes = lengthBytesFor(length) } = options;
  const extended = Buffer.alloc(8);
  extended.writeBigUInt64BE(BigInt(length));
  const shortLength = { 0: length, 2: 126, 8: 127 }[lengthBytes];
  return Buffer.concat([
    Buffer.from([(fin ? 0x80 : 0) | (reserved << 4) | opcode, (mask.length > 0 ? 0x80 : 0) | shortLength]),
    extended.subarray(8 - lengthBytes),
    Buffer.from(mask),
    payload.map((byte, i) => byte ^ (mask[i % 4] ?? 0)),
  ]);
}

export function closeFrame(code, reason = "") {
  return frame(opcodes.close, Buffer.concat([Buffer.from([code >> 8, code & 0xff]), Buffer.from(reason)]));
}

/** Reads only when asked, so between two calls the server's bytes back up. */
export class RawWebSocket {
  /** Sends the bytes, and reads the head of the answer into `response`. It is cut when the test ends. */
  static async request(t, server, bytes) {
    const { hostname: host, port } = new URL(server.wsUrl);
    const socket = connect({ host, port, noDelay: true, allowHalfOpen: true });
    t.after(() => socket.destroy());
    await once(socket, "connect");
    const client = new RawWebSocket(socket);
    client.write(bytes);
    while (!client.response.endsWith("\r\n\r\n")) client.response += await client.#read(1);
    return client;
  }

  static async open(t, server) {
    const client = await RawWebSocket.request(t, server, handshake());
    assert.match(client.response, /^HTTP\/1\.1 101 /);
    return client;
  }

  response = "";

  constructor(socket) {
    this.socket = socket;
  }

  write(...parts) {
    this.socket.write(Buffer.concat(parts));
  }

  /** Checks what section 5 demands of every frame from a server. */
  async nextFrame() {
    const [first, second] = await this.#read(2);
    assert.equal(first & 0xf0, 0x80, "a frame is fragmented, or has a reserved bit");
    assert.equal(second & 0x80, 0, "a frame is masked");
    const lengthBytes = { 126: 2, 127: 8 }[second] ?? 0;
    const length = lengthBytes ? Number(`0x${(await this.#read(lengthBytes)).toString("hex")}`) : second;
    assert.equal(lengthBytes, lengthBytesFor(length), "a length is not in its shortest form");
    return { opcode: first & 0x0f, payload: await this.#read(length) };
  }

  /** The payload of the next frame of this kind. Only messages and pings may come before it. */
  async next(wanted) {
    for (;;) {
      const { opcode, payload } = await this.nextFrame();
      if (opcode === wanted) return payload;
      assert.ok([opcodes.binary, opcodes.ping].includes(opcode), `got opcode ${opcode}: ${payload}`);
    }
  }

  /** The code of the server's close frame, after which it must send nothing and end the connection. */
  async closeCode() {
    const payload = await this.next(opcodes.close);
    assert.ok(payload.length <= 125);
    new TextDecoder("utf-8", { fatal: true }).decode(payload.subarray(2));
    await this.ended();
    return payload.readUInt16BE();
  }

  /** Waits for the server to end the connection without another byte. */
  ended() {
    return eventually(() => {
      assert.equal(this.socket.read(), null, "bytes follow the close frame");
      return this.socket.readableEnded;
    }, promptly);
  }

  async #read(count) {
    let bytes = Buffer.alloc(0);
    await eventually(() => {
      const available = Math.min(count - bytes.length, this.socket.readableLength);
      bytes = Buffer.concat([bytes, this.socket.read(available) ?? Buffer.alloc(0)]);
      assert.ok(bytes.length === count || !this.socket.readableEnded, "the connection ended early");
      return bytes.length === count;
    }, promptly);
    return bytes;
  }
}
