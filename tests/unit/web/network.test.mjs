import assert from "node:assert/strict";
import { test } from "node:test";
import { CloseCode, connect, createLink } from "tickwire";
import { eventually } from "../../support/server.mjs";
import { startFakeServer } from "./fake_server.mjs";

async function delays(conditions, count, intervalMs = 100, originMs = 0) {
  const link = await createLink(conditions);
  const times = Array.from({ length: count }, (_, index) => originMs + index * intervalMs);
  return times.map((sentMs) => link.arrivalOf(sentMs) - sentMs);
}

test("jitter is spread evenly about the latency, and follows the seed", async () => {
  const conditions = { latencyMs: 50, jitterMs: 20, seed: 3 };
  const taken = await delays(conditions, 4000);
  assert.ok(taken.every((ms) => ms >= 30 && ms <= 70));
  for (const low of [30, 40, 50, 60]) {
    assert.ok(Math.abs(taken.filter((ms) => ms >= low && ms < low + 10).length - 1000) < 120);
  }
  assert.deepEqual(await delays(conditions, 4000), taken);
  assert.notDeepEqual(await delays({ ...conditions, seed: 4 }, 4000), taken);
});

test("nothing overtakes or comes before it was sent, whatever changes", async () => {
  const link = await createLink({ jitterMs: 300 });
  let previous = -Infinity;
  for (let sentMs = -500; sentMs < 500; sentMs += 1 / 3) {
    if (sentMs > 0) link.set({});
    const arrival = link.arrivalOf(sentMs);
    assert.ok(arrival >= previous && arrival >= sentMs);
    previous = arrival;
  }
  assert.equal(link.arrivalOf(1000), 1000);
  link.dispose();
  assert.throws(() => link.arrivalOf(1000), /the link has been disposed of/);
});

test("stalls have the length and the mean interval asked for", async () => {
  const taken = await delays({ stallMs: 200, stallEveryMs: 2000 }, 20_000, 10);
  assert.equal(taken.filter((ms) => ms > 190 && ms <= 200).length, 100);
  assert.equal(taken.filter((ms) => ms > 0).length, 2000);
});

const trace = "send_ms,delay_ms\n0,10.5\n100,\n200,20\n300,30\n";
/** The loss is sent again after 50 ms and twice the median, still within its row, and then once more. */
const replayed = [10.5, 200, 100, 30, 10.5, 200];

test("a trace loops from the first message, resends what it loses, and adds to the latency", async () => {
  assert.deepEqual(await delays({ trace }, 6, 100, 1.7e12), replayed);
  assert.deepEqual(await delays({ trace: "send_ms,delay_ms\n7,5", latencyMs: 2 }, 2), [7, 7]);
});

test("a trace reads the same however it was saved", async () => {
  for (const saved of [
    `\uFEFF${trace.replaceAll("\n", "\r\n")}`,
    trace.replaceAll("\n", "\r"),
    trace.replaceAll(",", "\t"),
    trace.replaceAll(",", ";").replace(".", ","),
    `Office Wi-Fi, Monday\n\n${trace.replaceAll("\n", "\n\n")},\n`,
    'send_ms,delay_ms,note\n1 000,10.5,"open\n1 100,,6" pipe\n1 200,+20,a "b, c" d\n1 300,30.,',
    Buffer.from(trace.replaceAll("\n", "\r\n"), "utf16le").toString("latin1"),
    '"Delay (ms)",note,SEND_MS\n"10,5","a, b",5000\n,,5100\n 20 ,,5200\n3e1,,5300',
  ]) {
    assert.deepEqual(await delays({ trace: saved }, 6), replayed, saved);
  }
});

test("unfit conditions are refused by name, and change nothing", async () => {
  const link = await createLink({ latencyMs: 5 });
  const rows = (text) => ({ latencyMs: 9, trace: `send_ms,delay_ms\r\n${text}` });
  for (const [conditions, message] of [
    [{ latency: 5 }, /network has no "latency"/],
    [{ jitterMs: NaN }, /network.jitterMs must be a finite number/],
    [{ latencyMs: -1 }, /latencyMs must be from 0 to 5000$/],
    [{ stallEveryMs: 1e300 }, /stallEveryMs must be from 0 to 3600000$/],
    [{ stallMs: 500, stallEveryMs: 0 }, /a stall must not be longer/],
    [{ trace: "" }, /no line names the columns send_ms and delay_ms/],
    [rows("0,\r\n"), /no row has a delay_ms/],
    [rows("0,1\r\n\r\n5,soon"), /line 4: delay_ms 'soon' is not a number/],
    [rows("0,-1"), /line 2: delay_ms '-1'/],
    [rows("#N/A,1"), /line 2: send_ms '#n\/a'/],
    [rows("0,0x10"), /line 2: delay_ms '0x10'/],
    [rows("0,1e999"), /line 2: delay_ms '1e999'/],
    [rows('0,1.5\n"1,000",2'), /line 3: send_ms '1,000' is not a number/],
    [rows("9,1\n5,1"), /line 3: send_ms goes backwards/],
    [rows("0,1,5"), /line 2: it has more cells than the header/],
    [rows("0"), /line 2: it has too few cells/],
  ]) {
    assert.throws(() => link.set(conditions), message);
  }
  assert.equal(link.arrivalOf(0), 5);
});

test("a client joins and leaves through its simulated network", async (t) => {
  const server = await startFakeServer(t);
  const start = performance.now();
  const client = await connect(server.url, { game: "pong", network: { latencyMs: 30 } });
  assert.ok(performance.now() - start >= 4 * 30);
  assert.equal(client.room.player, 7);

  assert.throws(() => client.setNetwork({ latencyMs: 1e6 }), RangeError);
  client.setNetwork({ latencyMs: 200 });
  const leftAt = performance.now();
  client.leave();
  assert.equal(client.state, "closed");
  const { code } = await eventually(() => server.peers[0].closure);
  assert.equal(code, CloseCode.normal);
  assert.ok(performance.now() - leftAt >= 200);
});
