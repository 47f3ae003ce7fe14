import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { CloseCode, connect } from "tickwire";
import { findMatch } from "tickwire/lobby";
import { Cluster } from "../../support/cluster.mjs";
import { eventually, program } from "../../support/server.mjs";
import { metricBecomes, serveDuring } from "../harness.mjs";
import { hostDuring } from "../hosts/hosted_game.mjs";
import { compileSamples } from "../hosts/samples.mjs";

/** A wait that ends with the test. `progress` is the latest. */
function seek(t, { wsUrl }, options) {
  const cancel = new AbortController();
  const seeker = { cancel: () => cancel.abort() };
  const onProgress = (progress) => Object.assign(seeker, { progress });
  seeker.match = findMatch(wsUrl, { signal: cancel.signal, onProgress, ...options });
  seeker.match.catch(() => {});
  t.after(seeker.cancel);
  return seeker;
}

async function kept(t, joining) {
  const client = await joining;
  t.after(() => client.leave());
  return client;
}

test("the samples of docs/matchmaking.md put a party in one team, and pair by region", async (t) => {
  const server = await serveDuring(t);
  const load = compileSamples("matchmaking", server.wsUrl);
  const doubles = await load("host.js");
  t.after(() => doubles.game.stop());
  const { playRanked } = await load("menu.js");
  const said = [];
  const play = (party) =>
    kept(
      t,
      playRanked((text) => said.push(text), t.signal, party),
    );
  const friends = { code: "friends", size: 2 };

  const early = [play(friends), play(), play()];
  await eventually(() => said.includes("Waiting for your party") && said.includes("3 in the queue"));
  const clients = await Promise.all([play(friends), ...early]);
  const teamOf = (client) => eventually(() => client.sample().find(client.avatar)?.team);
  assert.match(
    (await Promise.all(clients.map(teamOf))).join(),
    /^(home,home,away,away|away,away,home,home)$/,
  );
  assert.equal(new Set(clients.map(({ room }) => room.name)).size, 1);

  const { group } = await load("regions.js");
  const hosted = await hostDuring(t, server, { queues: { casual: {}, near: { group } } });
  const from = (region) => seek(t, server, { game: hosted.game, queue: "near", options: { region } });
  const [first, loner, second] = ["eu", "us", "eu"].map(from);
  assert.equal((await first.match).room, (await second.match).room);
  assert.deepEqual({ ...hosted.world.options }, { region: "eu" });
  await eventually(() => loner.progress?.waiting === 1);
  loner.cancel();
  await assert.rejects(loner.match, { name: "AbortError" });
  await metricBecomes(server, "gateway_queued_players", 0);
});

test("ratings come from a token's claim or from the host", async (t) => {
  const secret = ["--secret", "s".repeat(32)];
  const mint = (...flags) => String(execFileSync(program, ["token", ...secret, ...flags])).trim();
  const server = await serveDuring(t, secret);
  const seen = {};
  const noteIn = (queue) => (tickets) => {
    seen[queue] = tickets[0].players[0];
    return [];
  };
  const rate = async ({ sub }) => ({ ada: 7 })[sub];
  const { game, errors } = await hostDuring(t, server, {
    token: mint("--sub", "host", "--role", "host"),
    queues: {
      claimed: { ratingClaim: "sub", group: noteIn("claimed") },
      asked: { rate, group: noteIn("asked") },
    },
  });

  seek(t, server, { game, token: async () => mint("--sub", "1234.5") });
  seek(t, server, { game, queue: "asked", token: mint("--sub", "ada"), options: { rating: "9" } });
  await eventually(() => seen.claimed && seen.asked);
  assert.deepEqual(seen, {
    claimed: { sub: "1234.5", rating: 1234.5, options: {} },
    asked: { sub: "ada", rating: 7, options: { rating: "9" } },
  });

  const refused = (options, code, reason) =>
    assert.rejects(seek(t, server, { game, ...options }).match, { code, reason });
  await refused({ queue: "asked", token: mint("--sub", "bob") }, CloseCode.refused, /could not rate/);
  assert.deepEqual(errors, [`${game}: rate of the queue asked failed`]);
  await refused({}, CloseCode.unauthorized, /token/);
  await refused({ token: mint("--sub", "1", "--room", "a") }, CloseCode.unauthorized, /for one room/);
  await refused({ token: mint("--sub", "1", "--role", "spectator") }, CloseCode.unauthorized, /watching/);
});

test("mistakes in a queue or a ticket are named", async (t) => {
  const server = await serveDuring(t);
  const hosting = (ranked) => hostDuring(t, server, { capacity: 4, queues: { ranked } });
  const finding = (options) => findMatch(server.wsUrl, { game: "arena", ...options });

  await assert.rejects(hosting({ size: 2 }), /options.queues.ranked has no "size"/);
  await assert.rejects(hosting({ teams: [] }), /teams must be one name or more/);
  await assert.rejects(hosting({ teamSize: 1.5 }), /teamSize must be a whole number/);
  await assert.rejects(hosting({ teamSize: 3 }), /queue 'ranked': its teams must hold from 1 to 4 players/);
  await assert.rejects(finding({ rating: 3000 }), /options has no "rating"/);
  await assert.rejects(finding({ party: { code: "a" } }), /options.party.size must be a whole number/);
  await assert.rejects(finding({ options: { a: "x".repeat(1024) } }), /at most 1024 bytes/);
  await assert.rejects(finding({}), { code: CloseCode.refused, reason: "the game has no queue" });
  await assert.rejects(finding({ game: "chess" }), { code: CloseCode.unknownGame });
  await assert.rejects(finding({ signal: AbortSignal.abort("enough") }), (reason) => reason === "enough");
  await hostDuring(t, server, { game: "doubles", queues: { ranked: {} } });
  await assert.rejects(finding({ game: "doubles", onProgress: () => assert.fail("a bug") }), /a bug/);
  await server.stop();
  await assert.rejects(finding({}), { code: CloseCode.lost });
});

test("on NATS each ticket gets one match, though the matcher's gateway is killed", async (t) => {
  const cluster = await Cluster.start();
  t.after(() => cluster.stop());
  // The host that is asked to group is the matcher, which lives in its gateway's process.
  let matcher;
  let isOpen = false;
  const groupAt = (gateway) => (tickets) => {
    matcher = gateway;
    const pairs = isOpen ? Math.floor(tickets.length / 2) : 0;
    return Array.from({ length: pairs }, () => ({ teams: [[tickets.pop()], [tickets.pop()]] }));
  };
  for (const gateway of cluster.gateways)
    await hostDuring(t, gateway, { game: "duel", queues: { ranked: { group: groupAt(gateway) } } });
  const seekers = Array.from({ length: 20 }, () => seek(t, cluster.balancer, { game: "duel" }));
  await eventually(() => matcher && seekers.every(({ progress }) => progress?.waiting === 20));

  await matcher.stop("SIGKILL");
  isOpen = true;

  const play = async ({ match }) => (await kept(t, connect(cluster.balancer.wsUrl, await match))).room.name;
  const rooms = await Promise.all(seekers.map(play));
  const sizes = [...new Set(rooms)].map((name) => rooms.filter((room) => room === name).length);
  assert.deepEqual(sizes, Array(10).fill(2));
});

test("on NATS a match keeps its seats and teams, though its room is killed before anyone joins", async (t) => {
  const cluster = await Cluster.start();
  t.after(() => cluster.stop());
  const [doomed, heir] = cluster.gateways;
  const teams = [];
  const create = () => ({ join: ({ groups }) => void teams.push(...groups) });
  const duel = { game: "duel", queues: { ranked: {} }, create };
  await hostDuring(t, doomed, duel);
  const matches = await Promise.all([1, 2].map(() => seek(t, doomed, { game: "duel" }).match));

  await doomed.stop("SIGKILL");
  await hostDuring(t, heir, duel);

  await Promise.all(matches.map((match) => kept(t, connect(heir.wsUrl, match))));
  assert.deepEqual(teams.sort(), ["blue", "red"]);
});
