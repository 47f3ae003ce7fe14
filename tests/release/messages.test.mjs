// Replays what the release's clients and host sent in sessions.mjs, and reads the answers as the release would.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import { startServer } from "../support/server.mjs";
import { ChunkReader, fromPlainState, fromValues } from "./chunk_reader.mjs";
import { decode, wrap } from "./protocol.mjs";
import { bodiesOf, milestonesIn, ReplayedClient, ReplayedHost } from "./replay.mjs";

const recordings = JSON.parse(readFileSync(new URL("recording.json", import.meta.url), "utf8"));
const toBytes = (base64) => Buffer.from(base64, "base64");
const bodyOf = (bytes) => decode("ClientMessage", bytes).body.value;
const textsIn = ({ blobs }) => blobs.map(String);
const eventsOf = ({ snapshots }) => snapshots.flatMap(({ events }) => events);

/** Joins as the session's first client did, and then with a witness unless told otherwise. */
async function enter(t, server, { clients }, { hasWitness = true } = {}) {
  const [join, ...updates] = clients[0].map(toBytes);
  const client = await ReplayedClient.join(server, join);
  const witness = hasWitness ? await ReplayedClient.witness(server, bodyOf(join)) : undefined;
  t.after(() => [client, witness].map((peer) => peer?.socket.close(1000)));
  return { client, witness, updates };
}

/** Replays the updates, and waits until the server has confirmed every input and event, and answered every ping. */
async function replayAll(client, updates) {
  const bodies = updates.map(bodyOf);
  const lastNumber = (field) =>
    Math.max(0, ...bodies.map(({ [field]: run }) => (run ? Number(run.first) + run.items.length - 1 : 0)));
  const pings = bodies.map(({ ping }) => ping).filter(Boolean);
  await client.replay(updates);
  await client.until(() => {
    const { lastInput = 0, lastEventHandled = 0 } = client.snapshots.at(-1).personal ?? {};
    const pongs = bodiesOf(client.received, "pong").map(({ ping }) => ping);
    const isConfirmed = lastInput >= lastNumber("inputs") && lastEventHandled >= lastNumber("events");
    return isConfirmed && pings.every((ping) => pongs.includes(ping));
  });
}

/** Decodes all the client's chunks. Gives a state for each snapshot, with its `frame`. */
function statesOf({ welcome, snapshots }) {
  const reader = new ChunkReader(welcome.schema);
  const states = snapshots.map((snapshot) => ({ frame: snapshot.frame, ...reader.read(snapshot) }));
  assert.ok(reader.deltaCount > 0, "no chunk was a delta");
  return states;
}

/** The chunks must hold what the witness was sent for the same frames, less what is out of view. */
function assertAgrees(states, witness, isInView = () => true) {
  const plainStates = new Map(witness.snapshots.map(({ frame, state }) => [frame, fromPlainState(state)]));
  const shared = states.filter(({ frame }) => plainStates.has(frame));
  assert.ok(shared.length > 2, `only ${shared.length} frames to compare`);
  for (const { frame, room, entities } of shared) {
    const plain = plainStates.get(frame);
    assert.deepEqual({ room, entities }, { room: plain.room, entities: plain.entities.filter(isInView) });
  }
}

describe("the release's messages", () => {
  let server;
  before(async () => {
    server = await startServer();
  });
  after(() => server?.stop());

  it("play in the arena, and resume the seat", async (t) => {
    const { client, witness, updates } = await enter(t, server, recordings.arena);
    await replayAll(client, updates);

    const states = statesOf(client);
    assertAgrees(states, witness);
    const { avatar } = client.snapshots.at(-1).personal;
    const nameIn = ({ entities }) => textsIn(entities.find(({ id }) => id === Number(avatar)))[0];
    assert.deepEqual([nameIn(states[0]), nameIn(states.at(-1))], ["Zoë", "Renée"]);
    const isOwnShot = ({ kind, values }) =>
      client.welcome.schema.events[kind].name === "shot" && values.numbers[0] === avatar;
    assert.ok(eventsOf(client).some(isOwnShot));

    // Only these values differ from run to run.
    const { resumeToken: token, epoch, lastEvent, player } = client.welcome;
    const join = bodyOf(toBytes(recordings.arena.clients[1][0]));
    Object.assign(join.resume, { token, epoch, lastEvent });
    client.socket.terminate();
    const resumed = await ReplayedClient.join(server, wrap("ClientMessage", "join", join));
    t.after(() => resumed.socket.close(1000));
    assert.deepEqual([resumed.welcome.player, resumed.snapshots[0].personal.avatar], [player, avatar]);
  });

  it("play in the arena as the native client", async (t) => {
    const { client, witness, updates } = await enter(t, server, recordings.bot);
    await replayAll(client, updates);

    assertAgrees(statesOf(client), witness);
    assert.ok(client.snapshots.at(-1).personal.lastInput > 30);
  });

  it("spawn and move a cursor in the game free", async (t) => {
    const { client, witness, updates } = await enter(t, server, recordings.free);
    await replayAll(client, updates);
    const cursor = await client.until(() =>
      statesOf(client)
        .at(-1)
        .entities.find(({ numbers }) => numbers[0] === 3025n),
    );

    assertAgrees(statesOf(client), witness);
    assert.deepEqual(cursor.numbers.slice(0, 3), [3025n, -400n, BigInt(client.welcome.player)]);
    assert.deepEqual(textsIn(cursor), ["Zoë", "teal"]);
    assert.deepEqual(
      eventsOf(client).map(({ values }) => textsIn(fromValues(values))),
      [["hello"]],
    );
  });

  it("move a camera over the swarm", async (t) => {
    const { client, updates } = await enter(t, server, recordings.swarm, { hasWitness: false });
    await replayAll(client, updates);

    const { entities: kinds, view } = client.welcome.schema;
    const fish = kinds.findIndex(({ name }) => name === "fish");
    const { precision } = kinds[fish].properties[0];
    const [x, y] = updates.map(bodyOf).findLast(({ camera }) => camera.length > 0).camera;
    const isNearCamera = ({ numbers }) =>
      Math.hypot(Number(numbers[0]) * precision - x, Number(numbers[1]) * precision - y) < 2 * view.radius;
    await client.until(() => {
      const seen = statesOf(client)
        .at(-1)
        .entities.filter(({ kind }) => kind === fish);
      return seen.length > 0 && seen.every(isNearCamera);
    });
  });

  it("host a game, and get the calls and the state that the release's server made of them", async (t) => {
    const { host: recorded, lastSnapshot } = recordings.zoo;
    const messages = recorded.sent.map((sent, index) => ({
      bytes: toBytes(sent),
      milestones: recorded.milestones[index],
    }));
    const host = await ReplayedHost.declare(server, messages);
    t.after(() => host.socket.close(1000));
    const { client, witness, updates } = await enter(t, server, recordings.zoo);
    const lastWithEvent = updates.findLastIndex((bytes) => bodyOf(bytes).events);
    await client.replay(updates.slice(0, lastWithEvent + 1));

    assert.deepEqual(await client.closed(), { code: 4009, reason: "see you" });
    assert.deepEqual(await witness.closed(), { code: 4006, reason: "closing time" });
    await host.until(() => bodiesOf(host.received, "roomClosed").length > 0);

    const expected = recorded.received.map((notice) => decode("HostNotice", toBytes(notice)));
    for (const kind of ["acceptance", "roomClosed"]) {
      assert.deepEqual(bodiesOf(host.received, kind), bodiesOf(expected, kind));
    }
    assert.deepEqual(milestonesIn(host.received), milestonesIn(expected));
    const lastMove = (notices) =>
      bodiesOf(
        bodiesOf(notices, "turn").flatMap(({ calls }) => calls),
        "applyInput",
      )
        .map(({ input }) => input.numbers)
        .findLast((numbers) => numbers.some(Boolean));
    assert.deepEqual(lastMove(host.received), [1, -0.25, 1]);

    const { state } = decode("Snapshot", toBytes(lastSnapshot));
    assert.deepEqual(fromPlainState(witness.snapshots.at(-1).state), fromPlainState(state));
    const [farAnimal, doomedAnimal] = [5, 3];
    const states = statesOf(client);
    assertAgrees(states, witness, ({ id }) => id !== farAnimal);
    assert.deepEqual(
      states.flatMap(({ destroyed }) => destroyed),
      [doomedAnimal],
    );
    const said = (peer) => eventsOf(peer).flatMap(({ values }) => textsIn(fromValues(values)));
    assert.deepEqual([said(client), said(witness)], [["welcome", "dinner"], ["dinner"]]);
    const [{ numbers }] = client.snapshots.at(-1).personal.owned;
    assert.equal(numbers.at(-1), 12, "the keeper's coins");
  });
});
