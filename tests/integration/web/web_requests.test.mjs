import assert from "node:assert/strict";
import { test } from "node:test";
import { connect, RequestError } from "tickwire";
import { startRelay } from "../../support/relay.mjs";
import { eventually, startCommand, trackServer } from "../../support/server.mjs";
import { serveDuring } from "../harness.mjs";
import { compileSamples } from "../hosts/samples.mjs";

const patient = { timeoutMs: 30_000 };

async function joinAuction(t, options = {}) {
  const server = await startCommand("serve", [], { executable: trackServer });
  t.after(() => server.stop());
  const relay = await startRelay(t, server);
  const client = await connect(relay.wsUrl, { game: "auction", ...options });
  t.after(() => client.leave());
  return { client, relay };
}

test("requests are answered at once or later, across a resume, with no call to sample", async (t) => {
  const { client, relay } = await joinAuction(t);
  assert.deepEqual(client.room.rates, { tickRate: 10, sendEvery: 1, tickSeconds: 0.1 });

  relay.cut();
  const bids = [10, 5, 25].map((price) => client.request("bid", { price }, patient));
  await eventually(() => client.state === "reconnecting");
  relay.mend();

  const [outbid, low, winning] = await Promise.allSettled(bids);
  assert.deepEqual([outbid.value, winning.value], [{ won: false }, { won: true }]);
  assert.ok(low.reason instanceof RequestError);
  assert.deepEqual([low.reason.code, low.reason.message], ["failed", "bid more than 10"]);
  assert.equal(client.stats.resumes, 1);
});

test("listeners have heard of a request's effects when its reply comes", async (t) => {
  const { client } = await joinAuction(t);
  let price;
  client.on("room", "price", (value) => {
    price = value;
  });
  const first = client.request("bid", { price: 10 }, patient);
  const second = client.request("bid", { price: 25 }, patient);
  await first;
  assert.equal(price, 25);
  await second;
});

test("a request times out, and fails when the client closes", async (t) => {
  const { client, relay } = await joinAuction(t);
  relay.freeze();
  await assert.rejects(client.request("bid", { price: 1 }, { timeoutMs: 50 }), { code: "timedOut" });

  const abandoned = client.request("bid", { price: 2 }, patient);
  client.leave();
  const closed = { name: "RequestError", code: "closed", message: /the client left/ };
  await assert.rejects(abandoned, closed);
  await assert.rejects(client.request("bid", { price: 3 }), closed);
});

test("a mistake in a request is a TypeError that names it", async (t) => {
  const { client, relay } = await joinAuction(t);
  const rejects = (promise, message) => assert.rejects(promise, { name: "TypeError", message });
  await rejects(client.request("buy"), /one of the schema's \(bid\), not "buy"/);
  await rejects(client.request("bid", { cost: 1 }), /has no "cost"/);
  await rejects(client.request("bid", { price: "1" }), /bid.price must be an integer/);
  await rejects(client.request("bid", {}, { timeout: 1 }), /has no "timeout"/);
  await rejects(client.request("bid", {}, { timeoutMs: 0 }), /timeout must be above zero/);

  const spectator = await connect(relay.wsUrl, { game: "auction", spectator: true });
  await rejects(spectator.request("bid"), /a spectator makes no requests/);
  spectator.leave();

  relay.freeze();
  const pending = Promise.allSettled(Array.from({ length: 256 }, () => client.request("bid")));
  await rejects(client.request("bid"), /256 requests/);
  client.leave();
  assert.ok((await pending).every(({ reason }) => reason.code === "closed"));
});

test("the hosted auction of docs/turn-based.md compiles, and sells to the highest bid", async (t) => {
  const load = compileSamples("turn-based", (await serveDuring(t)).wsUrl);
  const { auction } = await load("auctioneer.js");
  t.after(() => auction.stop());
  const { bid } = await load("bidder.js");
  const answers = await Promise.all([10, 5, 25].map(bid));
  assert.deepEqual(answers, ["You were outbid", "bid more than 10", "It is yours"]);
});
