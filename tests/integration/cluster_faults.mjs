// Faults that strike a cluster while bots play. The tests and `scripts/bench failover` both run these.
import assert from "node:assert/strict";
import { roomsLogged } from "../support/cluster.mjs";
import { eventually } from "../support/server.mjs";
import { joinMessage, launch, metric, PlainClient, probe } from "./harness.mjs";

/** A spectator on one gateway, which notes the epoch of each snapshot. */
export class Witness {
  epochs = [];

  static async join(gateway, address) {
    const [game, room] = address.split("/");
    const witness = new Witness(gateway, address, await PlainClient.connect(gateway));
    witness.client.socket.send(joinMessage({ game, room, spectator: true }));
    await witness.client.receive(1);
    return witness;
  }

  constructor(gateway, address, client) {
    this.gateway = gateway;
    this.address = address;
    this.client = client;
    client.socket.on("message", () => {
      if (client.snapshots.length > this.epochs.length) this.epochs.push(client.welcome.epoch);
    });
  }
}

/** Epochs never go back, frames rise within one, and all who saw a frame of a room saw the same state. */
export function assertOneOwner(witnesses) {
  const states = new Map();
  for (const { address, epochs, client } of witnesses) {
    for (const [index, { frame, state }] of client.snapshots.entries()) {
      const moment = `${address}, epoch ${epochs[index]}, frame ${frame}`;
      if (states.has(moment)) assert.deepEqual(state, states.get(moment), `two states of ${moment}`);
      states.set(moment, state);
      if (index === 0 || epochs[index] > epochs[index - 1]) continue;
      assert.equal(epochs[index], epochs[index - 1], `the epoch went back at ${moment}`);
      assert.ok(frame > client.snapshots[index - 1].frame, `the frame did not rise at ${moment}`);
    }
  }
}

const isRunning = ({ process }) => process.exitCode === null && process.signalCode === null;

export function unreadyBecause(server, cause) {
  return eventually(async () => {
    const { status, reasons } = await probe(server.httpUrl, "/readyz");
    return status === 503 && reasons.some((reason) => cause.test(reason));
  });
}

export async function assertMissesNats(cluster) {
  for (const service of cluster.services) {
    await unreadyBecause(service, /NATS/);
    assert.equal((await probe(service.httpUrl, "/healthz")).status, 200);
  }
}

function logsForAll(simulation, news, rooms) {
  return eventually(() => rooms.every((room) => roomsLogged(simulation, news).includes(room)));
}

/** Each ends when the cluster has dealt with it. Those that last also wait for `outage()`. */
export const faults = {
  async killSimulation(cluster) {
    const { owner, heir, rooms } = cluster.busiest();
    await owner.stop("SIGKILL");
    await logsForAll(heir, "taken over", rooms);
  },

  async stopSimulation(cluster) {
    const { owner, heir, rooms } = cluster.busiest();
    assert.equal(await owner.stop("SIGTERM"), 0);
    await logsForAll(owner, "handed over", rooms);
    await logsForAll(heir, "taken over", rooms);
  },

  async freezeSimulation(cluster, outage) {
    const { owner, heir, rooms } = cluster.busiest();
    owner.process.kill("SIGSTOP");
    await Promise.all([logsForAll(heir, "taken over", rooms), outage?.()]);
    owner.process.kill("SIGCONT");
    await logsForAll(owner, "given up", rooms);
    await cluster.ready();
  },

  async killGateway({ gateways: [gateway] }) {
    await gateway.stop("SIGKILL");
  },

  async stopGateway({ gateways: [gateway] }) {
    assert.equal(await gateway.stop("SIGTERM"), 0);
  },

  async restartNats(cluster, outage) {
    await cluster.nats.stop();
    await Promise.all([assertMissesNats(cluster), outage?.()]);
    await cluster.nats.restart();
    await cluster.ready();
  },
};

async function total(services, series) {
  const values = await Promise.all(services.filter(isRunning).map((service) => metric(service, series)));
  return values.reduce((sum, value) => sum + value);
}

/** Bots in the arena, through the balancer, and a witness of each of their rooms on each gateway. */
export class Play {
  witnesses = [];

  /** Resolves once every bot's seat is in a checkpoint. `executable` is the program that runs the bots. */
  static async start(cluster, count, { executable } = {}) {
    const play = new Play(cluster, count, executable);
    await play.#allArePlaying();
    const rooms = cluster.simulations.flatMap((simulation) => roomsLogged(simulation, "opened"));
    const joining = cluster.gateways.flatMap((gateway) => rooms.map((room) => Witness.join(gateway, room)));
    play.witnesses = await Promise.all(joining);
    await checkpointed(cluster);
    return play;
  }

  constructor(cluster, count, executable) {
    this.cluster = cluster;
    this.count = count;
    const flags = ["--game", "arena", "--count", String(count), "--seconds", "55", "--json"];
    this.bots = launch(["bots", cluster.balancer.wsUrl, ...flags], {}, executable);
  }

  /** Waits until every room runs and every bot plays, each in one seat, and gives the bots' report. */
  async finish() {
    const remaining = this.witnesses.filter(({ gateway }) => isRunning(gateway));
    await Promise.all(remaining.map(({ client }) => client.receive(10)));
    await this.#allArePlaying();
    assert.equal(await total(this.cluster.simulations, "simulation_players"), this.count);
    this.bots.child.kill("SIGINT");
    assert.equal((await this.bots.ended).code, 0, this.bots.err);
    assertOneOwner(this.witnesses);
    return JSON.parse(this.bots.out);
  }

  #allArePlaying() {
    const start = this.bots.err.length;
    return eventually(() => {
      assert.equal(this.bots.code, undefined, this.bots.err);
      return this.bots.err.includes(` ${this.count}/${this.count} playing`, start);
    });
  }
}

/** Waits for the simulations to have written as many more checkpoints as they have rooms. */
export async function checkpointed({ simulations }) {
  const wait = async (simulation) => {
    const written = () => metric(simulation, "simulation_checkpoints_total");
    const wanted = (await written()) + (await metric(simulation, "simulation_rooms"));
    await eventually(async () => (await written()) >= wanted, { intervalMs: 100 });
  };
  await Promise.all(simulations.map(wait));
}
