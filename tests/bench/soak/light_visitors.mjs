// Visitors that cost little, since they never decode a state. Each is an async function for one visit to a room.
import { BinaryReader } from "@bufbuild/protobuf/wire";
import { joinMessage, updateMessage } from "../../integration/harness.mjs";
import { frame, opcodes } from "../../integration/raw_websocket.mjs";
import { fromBinary, ServerMessageSchema, SnapshotSchema } from "../../support/protocol.mjs";
import { LightSocket } from "./light_socket.mjs";

const snapshotsPerUpdate = 4;
const inputsPerUpdate = 12;
const flooding = 4013;
/** The share of players who go without a word, so that their seats are held. */
const vanishing = 0.05;

const updates = [];

/** Every player sends the same, so each is coded once. They run in circles, and fire an eighth of the time. */
function codeUpdate(index) {
  const [x, y] = [Math.cos, Math.sin].map((part) => BigInt(Math.round(100 * part(index))));
  const input = { values: { numbers: [x, y, 2000n, 1200n, BigInt(index % 8 === 0), 0n] } };
  const inputs = { first: BigInt(index * inputsPerUpdate + 1), items: Array(inputsPerUpdate).fill(input) };
  const snapshotsReceived = BigInt((index + 1) * snapshotsPerUpdate);
  updates[index] = frame(opcodes.binary, updateMessage({ snapshotsReceived, inputs }));
  return updates[index];
}

/** The little that is checked of a snapshot, or undefined for another message. */
function skim(message) {
  const { events, lastEvent } = SnapshotSchema.field;
  const found = { events: 0, lastEvent: 0 };
  // The shared and the personal part are a ServerMessage each.
  for (const reader = new BinaryReader(message); reader.pos < reader.len; ) {
    if (reader.tag()[0] !== ServerMessageSchema.field.snapshot.number) return undefined;
    for (const end = reader.uint32() + reader.pos; reader.pos < end; ) {
      const [number, type] = reader.tag();
      if (number === events.number) found.events++;
      if (number === lastEvent.number) found.lastEvent = reader.uint32();
      else reader.skip(type);
    }
  }
  return found;
}

/** Resolves to the socket once it is welcomed. `listen(socket, welcome)` gives the handler of later messages. */
function enter({ url, room }, listen = () => undefined) {
  const socket = new LightSocket(url, joinMessage({ room, plainStates: false, options: { bots: "0" } }));
  return new Promise((resolve, reject) => {
    socket.closed.then((code) => reject(new Error(`closed with ${code}`)));
    socket.onMessage = (message) => {
      socket.onMessage = listen(socket, fromBinary(ServerMessageSchema, message).body.value);
      resolve(socket);
    };
  });
}

/** Plays, and checks that no event is missing: all of the arena's go to everyone. */
export async function player(visit) {
  const { tally } = visit;
  const socket = await enter(visit, (welcomed, welcome) => {
    let lastEvent = Number(welcome.lastEvent);
    let snapshots = 0;
    return (message) => {
      const snapshot = skim(message);
      if (!snapshot) return;
      tally.snapshots++;
      tally.events += snapshot.events;
      const newest = snapshot.lastEvent || lastEvent;
      tally.missedEvents += Math.abs(newest - lastEvent - snapshot.events);
      lastEvent = newest;

      if (++snapshots % snapshotsPerUpdate !== 0) return;
      const index = snapshots / snapshotsPerUpdate - 1;
      welcomed.write(updates[index] ?? codeUpdate(index));
    };
  });

  if (await Promise.race([socket.closed, visit.stay()])) tally.disconnects++;
  if (Math.random() < vanishing) socket.tcp.destroy();
  else socket.leave();
  await socket.closed;
}

/** Never reads after the Welcome. It stays for longer, so that the server gives some up as too slow. */
export async function deaf(visit) {
  const socket = await enter(visit);
  socket.tcp.pause();
  await visit.stay(2);
  socket.leave();
  socket.tcp.destroySoon();
}

const burst = Buffer.concat(Array(1000).fill(frame(opcodes.binary, updateMessage({ ping: 1 }))));

/** Sends up to 20,000 messages a second until it is cut off, and then rests. */
export async function flooder(visit) {
  const socket = await enter(visit);
  const flood = setInterval(() => socket.write(burst), 50);
  const patience = setTimeout(() => socket.tcp.destroy(), 30_000);

  const code = await socket.closed;
  clearInterval(flood);
  clearTimeout(patience);
  if (code !== flooding) throw new Error(`closed with ${code}, not ${flooding}`);
  visit.tally.floodsRefused++;
  await visit.stay();
}
