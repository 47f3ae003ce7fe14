// The gateway writes its frames beneath Beast, and reads through a poller of its own, so it is held to RFC 6455 here.
import assert from "node:assert/strict";
import { after, before, describe, it } from "node:test";
import { setTimeout as pause } from "node:timers/promises";
import { fromBinary, ServerMessageSchema } from "../support/protocol.mjs";
import { eventually, startCommand, trackServer } from "../support/server.mjs";
import { joinMessage, metric, PlainClient, updateMessage } from "./harness.mjs";
import { closeFrame, frame, handshake, opcodes, RawWebSocket, sample } from "./raw_websocket.mjs";

const { continuation, text, binary, close, ping, pong } = opcodes;
const boundaries = [125, 126, 127, 65_535, 65_536];
const unfinished = { fin: false };

let rooms = 0;
const joinNewRoom = () => joinMessage({ game: "ballast", room: `room-${++rooms}` });

/** The next message of this kind, with its size. */
async function receive(client, kind) {
  for (;;) {
    const payload = await client.next(binary);
    const { body } = fromBinary(ServerMessageSchema, payload);
    if (body.case === kind) return { ...body.value, size: payload.length };
  }
}

/** A player's event with this number, which fills the room's state with so many bytes. */
function load(number, bytes) {
  const events = { first: BigInt(number), items: [{ values: { numbers: [BigInt(bytes)] } }] };
  return frame(binary, updateMessage({ events }));
}

/** An Update that asks for a Pong, after fields that no message has: number 15, of 2 or 3 bytes each. */
function paddedUpdate(size) {
  const update = updateMessage({ ping: size });
  const padding = Buffer.alloc(size - update.length, Buffer.from([0x78, 0x01]));
  if (padding.length % 2 === 1) padding.set([0x81, 0x01], padding.length - 2);
  return Buffer.concat([padding, update]);
}

const violations = {
  "no mask": [frame(binary, "x", { mask: [] })],
  "no mask on a ping": [frame(ping, "x", { mask: [] })],
  "a long ping": [frame(ping, Buffer.alloc(126))],
  "a fragmented ping": [frame(ping, "x", unfinished)],
  "a fragmented close": [frame(close, "", unfinished)],
  "a continuation of nothing": [frame(continuation, "x")],
  "a message within a message": [frame(binary, "x", unfinished), frame(binary, "y")],
  "125 in 16 bits": [frame(binary, Buffer.alloc(125), { lengthBytes: 2 })],
  "65535 in 64 bits": [frame(binary, "", { length: 65_535, lengthBytes: 8 })],
  "half a close code": [frame(close, [3])],
  "a long close": [closeFrame(1000, "x".repeat(124))],
};
for (const reserved of [1, 2, 4]) {
  violations[`reserved bit ${reserved}`] = [frame(binary, "x", { reserved })];
  violations[`reserved bit ${reserved} on a ping`] = [frame(ping, "x", { reserved })];
}
for (const opcode of [3, 4, 5, 6, 7, 11, 12, 13, 14, 15]) violations[`opcode ${opcode}`] = [frame(opcode)];
for (const code of [0, 999, 1004, 1005, 1006, 1015, 2999])
  violations[`close code ${code}`] = [closeFrame(code)];

/** Spectators who take turns to send a pong, since the poller pauses only while something comes in. */
async function gatherCrowd(server, count) {
  const crowd = await Promise.all(Array.from({ length: count }, () => PlainClient.connect(server)));
  for (const { socket } of crowd) {
    socket.removeAllListeners("message").send(joinMessage({ game: "ballast", spectator: true }));
  }
  let turn = 0;
  const chatter = setInterval(() => crowd[turn++ % count]?.socket.pong(), 2);
  return {
    present: () => crowd.filter(({ socket }) => socket.readyState === socket.OPEN).length,
    disperse: () => clearInterval(chatter),
  };
}

// Reads are polled from 100 connections on a thread.
for (const [bystanders, ioUring] of [
  [1, "auto"],
  [110, "auto"],
  [110, "off"],
]) {
  describe(`a WebSocket beside ${bystanders} more, with --io-uring ${ioUring}`, () => {
    let server;
    let crowd;
    before(async () => {
      server = await startCommand("serve", ["--threads", "1", "--io-uring", ioUring], {
        executable: trackServer,
      });
      crowd = await gatherCrowd(server, bystanders);
    });
    after(() => Promise.all([crowd?.disperse(), server?.stop()]));

    const open = (t) => RawWebSocket.open(t, server);
    const answerTo = async (t, bytes) => (await RawWebSocket.request(t, server, bytes)).response;

    async function joined(t) {
      const client = await open(t);
      client.write(frame(binary, joinNewRoom()));
      await receive(client, "welcome");
      return client;
    }

    async function closeCodeAfter(t, ...frames) {
      const client = await open(t);
      client.write(...frames);
      return client.closeCode();
    }

    /** Gives a client to which the server has written only a part of a snapshot, and that has then sent `bytes`. */
    async function interrupting(t, bytes) {
      const client = await joined(t);
      const read = () => metric(server, "gateway_received_bytes_total");
      const skipped = () => metric(server, "gateway_snapshots_skipped_total");
      // Snapshots that are never acknowledged are skipped only while the last has not all left.
      const skippedBefore = await skipped();
      client.write(load(1, 1 << 20));
      await eventually(async () => (await skipped()) > skippedBefore + 2);
      const readBefore = await read();
      client.write(bytes);
      await eventually(async () => (await read()) > readBefore);
      return client;
    }

    it("is opened in any letter case, and without the extensions that it offers", async (t) => {
      const response = await answerTo(
        t,
        handshake({
          Upgrade: "WebSocket",
          Connection: "keep-alive, upgrade",
          "Sec-WebSocket-Extensions": "permessage-deflate",
        }),
      );

      assert.match(response, /^HTTP\/1\.1 101 /);
      assert.match(response, /^Upgrade: websocket\r$/im);
      assert.match(response, /^Connection: upgrade\r$/im);
      assert.ok(response.includes(`Sec-WebSocket-Accept: ${sample.accept}\r\n`));
      assert.doesNotMatch(response, /Sec-WebSocket-(Extensions|Protocol)/i);
    });

    it("is refused after a bad handshake", async (t) => {
      const cases = [
        [400, handshake({ Host: undefined })],
        [400, handshake({ "Sec-WebSocket-Key": undefined })],
        [400, handshake({ "Sec-WebSocket-Key": "x".repeat(40) })],
        [400, handshake({ "Sec-WebSocket-Version": undefined })],
        [426, handshake({ Upgrade: "h2c" })],
        [426, handshake({ Connection: "keep-alive" })],
        [426, handshake({}, "GET /ws HTTP/1.0")],
        [405, handshake({}, "POST /ws HTTP/1.1")],
        [404, handshake({}, "GET /elsewhere HTTP/1.1")],
        // Section 4.1: a client must wait for the answer.
        [400, Buffer.concat([handshake(), frame(binary, joinNewRoom())])],
      ];
      for (const [status, bytes] of cases) {
        assert.equal((await answerTo(t, bytes)).split(" ")[1], String(status), String(bytes));
      }
      const outdated = await answerTo(t, handshake({ "Sec-WebSocket-Version": "8" }));
      assert.match(outdated, /^HTTP\/1\.1 426 .*Sec-WebSocket-Version: 13\r/s);
    });

    it("joins fragments, also empty ones, and answers pings between them", async (t) => {
      const client = await open(t);
      const join = joinNewRoom();

      client.write(frame(binary, "", unfinished), frame(continuation, join.subarray(0, 5), unfinished));
      for (const payload of ["", "\0\xff", "x".repeat(125)]) {
        client.write(frame(pong, "unasked"), frame(ping, payload));
        assert.deepEqual(await client.next(pong), Buffer.from(payload));
      }
      client.write(frame(continuation, join.subarray(5), unfinished), frame(continuation));

      assert.equal((await receive(client, "welcome")).room, `room-${rooms}`);
    });

    it("reads a frame that comes byte by byte, and many that come at once, under any mask", async (t) => {
      const client = await joined(t);

      for (const byte of frame(binary, updateMessage({ ping: 1 }))) {
        client.write(Buffer.from([byte]));
        await pause(1);
      }
      const masks = Array.from({ length: 18 }, (_, i) => Buffer.alloc(4, 15 * i));
      client.write(...masks.map((mask, i) => frame(binary, updateMessage({ ping: i + 2 }), { mask })));

      for (let i = 1; i <= 1 + masks.length; i++) assert.equal((await receive(client, "pong")).ping, i);
    });

    it("reads each form of length", async (t) => {
      for (const size of boundaries) {
        const client = await joined(t);
        client.write(frame(binary, paddedUpdate(size)));
        assert.equal((await receive(client, "pong")).ping, size);
        client.socket.destroy();
      }
    });

    it("writes each length in its shortest form", async (t) => {
      const client = await joined(t);
      let [events, bytes] = [0, 0];
      let snapshot = await receive(client, "snapshot");

      for (const size of boundaries) {
        // The fields around the ballast grow too, so it takes a few tries.
        for (let tries = 0; snapshot.size !== size; tries++) {
          assert.ok(tries < 10, `no snapshot had ${size} bytes`);
          bytes += size - snapshot.size;
          client.write(load(++events, bytes));
          while (snapshot.personal.lastEventHandled < events) snapshot = await receive(client, "snapshot");
        }
      }
      client.write(closeFrame(1000));
      assert.equal(await client.closeCode(), 1000);
    });

    it("finishes a partly written snapshot before it answers a ping or a close", async (t) => {
      const update = frame(binary, updateMessage({}));
      const client = await interrupting(t, Buffer.concat([frame(ping, "amid"), update, closeFrame(1000)]));

      let snapshot;
      do snapshot = await receive(client, "snapshot");
      while (snapshot.size < 1 << 20);

      const sacks = snapshot.state.room.blobs[0].value.value.items;
      assert.ok(Buffer.concat(sacks).equals(Buffer.alloc(1 << 20)));
      assert.equal(String(await client.next(pong)), "amid");
      assert.equal(await client.closeCode(), 1000);
    });

    it("is closed with 1002 for a frame that breaks a rule, and hears nothing after it", async (t) => {
      for (const [name, frames] of Object.entries(violations)) {
        assert.equal(await closeCodeAfter(t, ...frames, frame(ping)), 1002, name);
      }
    });

    it("is closed with 1009 as soon as a header promises too much", async (t) => {
      const half = Buffer.alloc(32_768);
      assert.equal(await closeCodeAfter(t, frame(binary, "", { length: 65_537 })), 1009);
      assert.equal(await closeCodeAfter(t, frame(binary, "", { length: 2n ** 63n - 1n })), 1009);
      const fragments = [frame(binary, half, unfinished), frame(continuation, half, unfinished)];
      assert.equal(await closeCodeAfter(t, ...fragments, frame(continuation, "x")), 1009);
      assert.ok(
        [1002, 1009].includes(await closeCodeAfter(t, frame(binary, "", { length: 2n ** 64n - 1n }))),
      );
    });

    it("is failed for text or a close reason that is not UTF-8", async (t) => {
      const [stray, overlong, surrogate, cutShort] = ["ff", "c0af", "eda080", "e282"];
      for (const hex of [stray, overlong, surrogate, cutShort]) {
        const bytes = Buffer.from(hex, "hex");
        assert.equal(await closeCodeAfter(t, frame(text, bytes)), 1007, hex);
        // Section 8.1 demands the failure, and leaves its code open.
        assert.ok([1002, 1007].includes(await closeCodeAfter(t, closeFrame(1000, bytes))), hex);
      }
    });

    it("echoes a close, also amid a message, and then ends the connection", async (t) => {
      for (const code of [1000, 1001, 1011, 3000, 4999]) {
        assert.equal(await closeCodeAfter(t, closeFrame(code, "€".repeat(41)), frame(ping)), code);
      }
      assert.equal(await closeCodeAfter(t, frame(close)), 1000);
      assert.equal(await closeCodeAfter(t, frame(binary, "x", unfinished), closeFrame(1001)), 1001);
    });

    it("sends nothing after its own close, and ends the connection on the answer", async (t) => {
      const client = await joined(t);
      client.write(frame(text, "hello"));
      assert.equal((await client.next(close)).readUInt16BE(), 4000);

      client.write(frame(ping), closeFrame(4000));

      await client.ended();
    });

    it("has disturbed none of the others", () => assert.equal(crowd.present(), bystanders));
  });
}
