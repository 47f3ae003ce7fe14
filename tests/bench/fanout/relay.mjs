// What the rivals share: the same snapshots as floor.cpp sends, on the same beat.
const snapshotBytes = 300;
const sendIntervalMs = 50;
const framesPerSnapshot = 3;

/** As a protobuf varint of exactly `size` bytes. */
function varint(number, size) {
  const groups = Array.from({ length: size }, (_, index) => (number >> (7 * index)) & 0x7f);
  return groups.map((group, index) => (index < size - 1 ? group | 0x80 : group));
}

/** A tickwire.v1.ServerMessage with a frame number and one chunk. */
function snapshot(frame) {
  const message = Buffer.alloc(snapshotBytes, frame);
  const [snapshotTag, frameTag, chunkTag] = [0x12, 0x08, 0x12];
  message.set([snapshotTag, ...varint(snapshotBytes - 3, 2), frameTag, ...varint(frame, 3)]);
  message.set([chunkTag, ...varint(snapshotBytes - 10, 2)], 7);
  return message;
}

export function relay(port, broadcast) {
  const start = performance.now();
  console.error(`frame 0 at ${Math.round((performance.timeOrigin + start) * 1000)} us`);
  console.error(`listening on 127.0.0.1:${port}`);
  const schedule = (count) => {
    const send = () => {
      broadcast(snapshot(count * framesPerSnapshot));
      schedule(count + 1);
    };
    setTimeout(send, Math.max(start + count * sendIntervalMs - performance.now(), 0));
  };
  schedule(1);
}
