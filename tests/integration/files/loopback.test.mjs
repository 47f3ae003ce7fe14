import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer } from "node:net";
import { networkInterfaces } from "node:os";
import { describe, it } from "node:test";
import { serveDuring } from "../harness.mjs";
import { hostDuring, playDuring } from "../hosts/hosted_game.mjs";
import { request } from "./request.mjs";

const hasIpv6 = Object.values(networkInterfaces())
  .flat()
  .some(({ address }) => address === "::1");
const overIpv6 = (url) => url.replace("127.0.0.1", "[::1]");

describe("on a machine with both loopback addresses", { skip: !hasIpv6 }, () => {
  it("both ports answer on both", async (t) => {
    const { httpUrl, adminUrl } = await serveDuring(t, ["--admin-port", "0"]);

    for (const url of [httpUrl, adminUrl].flatMap((url) => [url, overIpv6(url)]))
      assert.equal((await request(`${url}/healthz`)).status, 200, url);
  });

  it("[::1] may play, host and open the console", async (t) => {
    const server = await serveDuring(t);
    const six = { wsUrl: overIpv6(server.wsUrl) };

    await playDuring(t, six, await hostDuring(t, six));
    assert.equal((await request(`${overIpv6(server.httpUrl)}/console`)).status, 200);
  });

  it("an address given as --host is the only one", async (t) => {
    const { httpUrl } = await serveDuring(t, ["--host", "127.0.0.1"]);

    await assert.rejects(request(overIpv6(httpUrl)), /ECONNREFUSED/);
  });

  it("a port that another program has on [::1] is a warning", async (t) => {
    const other = createServer().listen(0, "::1");
    await once(other, "listening");
    t.after(() => other.close());
    const server = await serveDuring(t, ["--port", String(other.address().port)]);

    assert.match(server.logs, /warning another program has \[::1\]:\d+/);
    assert.equal((await request(`${server.httpUrl}/healthz`)).status, 200);
  });
});
