// Plays one script on the test kit and then on a real server, and requires the same at each of the script's checks.
import assert from "node:assert/strict";
import { isDeepStrictEqual } from "node:util";
import { CloseCode, connect } from "tickwire";
import { host } from "tickwire/host";
import { TestRoom } from "tickwire/testing";
import { startRelay } from "../../support/relay.mjs";
import { eventually } from "../../support/server.mjs";

const roomName = "hall";

/**
 * What both sides share: the clients, the rules' log, and the room's property `check`. That counts the checks, so that no
 * view from before a check can pass it.
 */
class Side {
  clients = [];
  log = [];
  /** The results of joins and requests. */
  outcomes = [];
  checks = 0;

  /** The game's `create` is also given a function that writes to the log. */
  prepare({ schema, create, ...game }) {
    return {
      ...game,
      schema: { ...schema, room: { ...schema.room, check: "integer" } },
      create: (world) => {
        this.world = world;
        return create(world, (...entry) => void this.log.push(structuredClone(entry)));
      },
    };
  }

  async attempt(promise) {
    const outcome = await promise.then(
      (reply) => ({ reply }),
      ({ name, code, reason, message }) => ({ name, code, text: reason ?? message }),
    );
    this.outcomes.push(outcome);
  }

  refused(how) {
    return this.attempt(this.join(how).then(() => "joined"));
  }

  observe() {
    const clients = this.clients.map((client) => {
      const { id, events, closure } = client;
      // How much a client has of its last moments depends on timing, unless the server closed it with a last snapshot.
      const hasView = client.isPresent !== false && closure?.code !== CloseCode.replaced;
      const view = hasView ? { avatar: client.avatar, ...client.view() } : undefined;
      return { id, view, events: hasView || !closure ? events : undefined, closure };
    });
    return structuredClone({ clients, log: this.log, outcomes: this.outcomes });
  }

  /** `change` is made in the same snapshot as the count. */
  async check(change = () => {}) {
    change(this.world);
    this.world.room.check = ++this.checks;
    await this.compare();
  }
}

class KitSide extends Side {
  observed = [];

  open(game) {
    this.room = new TestRoom(this.prepare(game), { name: roomName });
  }

  async join({ sub = "anyone", ...how } = {}) {
    const player = await this.room.join({ ...how, claims: { sub } });
    this.clients.push(player);
    return player;
  }

  async compare() {
    await this.room.step(45);
    this.observed.push(this.observe());
  }

  wait(frames) {
    return this.room.step(frames);
  }

  async move() {
    await this.room.restore(await this.room.save());
  }

  async reopen(game) {
    const saved = await this.room.save();
    this.open(game);
    await this.room.restore(saved);
  }
}

/** A real client, with the members of a TestPlayer. */
function mirror(t, client, relay) {
  const entities = new Map();
  const player = { id: client.room.player, events: [], closure: undefined };
  let room;
  for (const topic of ["add", "change"]) client.on(topic, (entity) => entities.set(entity.id, entity));
  client.on("remove", ({ id }) => entities.delete(id));
  client.on("room", (values) => {
    room = values;
  });
  client.on("event", (event) => player.events.push(event));
  client.on("close", (closure) => Object.assign(player, { closure }));
  // A client makes inputs only as it draws.
  const drawing = setInterval(() => client.sample(), 8);
  t.after(() => {
    clearInterval(drawing);
    client.leave();
  });
  for (const name of ["setInput", "press", "send", "request", "setCamera", "leave"])
    player[name] = (...args) => client[name](...args);
  return Object.defineProperties(player, {
    avatar: { get: () => client.avatar },
    view: { value: () => ({ room, entities: [...entities.values()].sort((a, b) => a.id - b.id) }) },
    disconnect: { value: () => relay.cut() },
    resume: { value: () => relay.mend() },
  });
}

class ServerSide extends Side {
  constructor(t, { server, tokenFor }, expected) {
    super();
    Object.assign(this, { t, server, tokenFor, expected });
  }

  async open(game) {
    this.game = game;
    const token = await this.tokenFor("host", "host");
    const hosted = await host(this.server.wsUrl, { ...this.prepare(game), token });
    this.t.after(() => hosted.stop());
    this.host = hosted;
  }

  async join({ sub = "anyone", options = {}, spectator = false } = {}) {
    const [relay, token] = await Promise.all([startRelay(this.t, this.server), this.tokenFor(sub, "player")]);
    const how = { game: this.game.game, room: roomName, token, joinOptions: options, spectator };
    const player = mirror(this.t, await connect(relay.wsUrl, how), relay);
    this.clients.push(player);
    return player;
  }

  async compare() {
    const expected = this.expected[this.checks - 1];
    const agrees = () => isDeepStrictEqual(this.observe(), expected);
    await eventually(agrees).catch(() => assert.deepEqual(this.observe(), expected));
  }

  /** Real time passes by itself, and the next check waits for its effects. */
  wait() {}

  async move() {
    const [old, { world }] = [this.host, this];
    await this.open(this.game);
    await old.drain();
    await eventually(() => this.world !== world && this.world.room.check === this.checks);
  }

  async reopen(game) {
    await this.host.stop();
    await this.open(game);
  }
}

/** Takes a client off the network, or out of the room. Its view is not compared until it is `back`. */
export function away(client, how = "disconnect") {
  client.isPresent = false;
  client[how]();
}

export function back(client) {
  client.isPresent = true;
  client.resume();
}

/** Resolves to what the kit showed at each check, with which the server has agreed. */
export async function playOnBoth(t, deployment, game, script) {
  const kit = new KitSide();
  kit.open(game);
  await script(kit);

  const real = new ServerSide(t, deployment, kit.observed);
  await real.open(game);
  await script(real);
  return kit.observed;
}
