// Tokens of sign-in services, against a mock issuer. The rate of fetches is in tests/unit/tokens.
import assert from "node:assert/strict";
import { createHmac, randomBytes } from "node:crypto";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CloseCode, connect, listRooms } from "tickwire";
import { temporaryFolder } from "../support/folder.mjs";
import { inSeconds, makeKey, startIssuer } from "../support/issuer.mjs";
import { startNginx } from "../support/nginx.mjs";
import { eventually, startCommand } from "../support/server.mjs";
import { assertFails, launch, serveDuring } from "./harness.mjs";
import { hostDuring, playDuring } from "./hosts/hosted_game.mjs";

const secret = randomBytes(32).toString("hex");
const [rsa, ec, next] = [makeKey("RS256", "rsa"), makeKey("ES256", "ec"), makeKey("ES256", "next")];
const setOf = (...keys) => ({ keys: keys.map(({ jwk }) => jwk) });
const alice = { iss: "https://id.example", aud: "game", sub: "alice", exp: inSeconds(3600) };
const flagsFor = (jwks, iss = alice.iss, aud = alice.aud) => [
  "--issuer",
  iss,
  "--audience",
  aud,
  "--jwks",
  jwks,
];

function signWith(key, claims, header = {}) {
  const parts = [{ alg: "HS256", ...header }, claims];
  const body = parts.map((part) => Buffer.from(JSON.stringify(part)).toString("base64url")).join(".");
  return `${body}.${createHmac("sha256", key).update(body).digest("base64url")}`;
}

const visit = async (server, token) => (await connect(server.wsUrl, { game: "arena", token })).leave();
const assertRefused = (server, token, reason, code = CloseCode.unauthorized) =>
  assert.rejects(visit(server, token), { code, reason });

async function serveWithIssuer(t, keySet, flags = []) {
  const issuer = await startIssuer(t, keySet);
  const server = await serveDuring(t, [...flagsFor(`${issuer.url}/keys`), ...flags]);
  await eventually(() => server.logs.includes("the issuer's keys: "));
  return { issuer, server };
}

const encryptionKey = { ...makeKey("RS256", "enc").jwk, alg: "RSA-OAEP", use: "enc" };
const providers = {
  Firebase: {
    keySet: (t) => ({ rsa: rsa.certificate(temporaryFolder(t)) }),
    path: "/robot/v1/metadata/x509/securetoken@system.gserviceaccount.com",
    iss: "https://securetoken.google.com/my-game",
    audience: "my-game",
    claims: {
      sub: "Xq3pLm0",
      user_id: "Xq3pLm0",
      firebase: { identities: {}, sign_in_provider: "anonymous" },
    },
  },
  Auth0: {
    keySet: () => ({ keys: [{ ...rsa.jwk, x5t: "dGh1bWI", x5c: ["Y2hhaW4="] }] }),
    path: "/.well-known/jwks.json",
    iss: "https://my-game.auth0.com/",
    audience: "https://game.example",
    header: { typ: "at+jwt" },
    claims: { sub: "auth0|123456", aud: ["https://my-game.auth0.com/userinfo", "https://game.example"] },
  },
  Supabase: {
    keySet: () => ({ keys: [{ ...ec.jwk, key_ops: ["verify"], ext: true }] }),
    path: "/auth/v1/.well-known/jwks.json",
    iss: "https://my-game.supabase.co/auth/v1",
    audience: "authenticated",
    key: ec,
    claims: {
      sub: "5f0c",
      role: "authenticated",
      phone: "",
      is_anonymous: false,
      user_metadata: { name: "Zoë" },
    },
  },
  Keycloak: {
    keySet: () => ({ keys: [encryptionKey, rsa.jwk] }),
    path: "/realms/my-game/protocol/openid-connect/certs",
    iss: "https://id.example/realms/my-game",
    audience: "game",
    claims: {
      sub: "91d2",
      aud: ["game", "account"],
      typ: "Bearer",
      realm_access: { roles: ["offline_access"] },
    },
  },
};

for (const [name, { keySet, path, iss, audience, key = rsa, header, claims }] of Object.entries(providers)) {
  test(`a token shaped as ${name}'s gets in, and the game sees its claims`, async (t) => {
    const issuer = await startIssuer(t, keySet(t));
    const server = await serveDuring(t, [
      ...flagsFor(issuer.url + path, iss, audience),
      "--host-secret",
      secret,
    ]);
    let seen;
    const admit = (request) => {
      seen = request.claims;
      request.accept();
    };
    const token = signWith(secret, { sub: "host", role: "host", exp: alice.exp });
    const hosted = await hostDuring(t, server, { token, create: () => ({ admit }) });
    const payload = { iss, aud: audience, iat: inSeconds(0), exp: alice.exp, ...claims };
    await playDuring(t, server, hosted, { token: key.sign(payload, header) });

    for (const [claim, value] of Object.entries(payload))
      assert.deepEqual(typeof value === "string" ? seen[claim] : JSON.parse(seen[claim]), value);
    assert.deepEqual(new Set(issuer.requests), new Set([path]));
  });
}

test("an issuer's bad token is refused, with its fault, and nothing is fetched for it", async (t) => {
  const { issuer, server } = await serveWithIssuer(t, setOf(rsa, ec), ["--secret", secret]);
  const publicPem = rsa.publicKey.export({ format: "pem", type: "spki" });
  for (const [token, fault] of [
    ["", /needs a token/],
    [next.sign({ ...alice, iss: `${alice.iss}/` }), /'iss' is not/],
    [rsa.sign({ ...alice, iss: undefined }), /'iss' is not/],
    [next.sign({ ...alice, aud: "another game" }), /'aud' does not name/],
    [rsa.sign({ ...alice, aud: ["a", ["game"]] }), /'aud' does not name/],
    [rsa.sign({ ...alice, aud: undefined }), /'aud' does not name/],
    [rsa.sign({ ...alice, exp: inSeconds(-10) }), /expired/],
    [rsa.sign({ ...alice, sub: undefined }), /no 'sub'/],
    [rsa.sign({ ...alice, game: "chess" }), /another game/],
    [rsa.sign(alice, { crit: ["b64"], b64: true }), /'crit'/],
    [rsa.sign(alice, { alg: "none" }), /must be signed with RS256, ES256 or HS256/],
    [`${ec.sign(alice)}AA`, /signature is wrong/],
    [next.sign(alice, { kid: "ec", jwk: next.jwk }), /signature is wrong/],
    [signWith(publicPem, alice, { kid: "rsa" }), /signature is wrong/],
  ]) {
    await assertRefused(server, token, fault);
  }
  assert.equal(issuer.requests.length, 1);
  for (const token of [ec.sign(alice, { kid: undefined }), signWith(secret, alice)])
    await visit(server, token);
});

test("keys that are weak, secret, malformed or not for signing are not used", async (t) => {
  const [weak, sealing] = [makeKey("RS256", "weak", { modulusLength: 1024 }), makeKey("ES256", "sealing")];
  const shared = { kty: "oct", kid: "shared", k: Buffer.from(secret).toString("base64url") };
  const { server } = await serveWithIssuer(t, {
    keys: [
      weak.jwk,
      { ...sealing.jwk, use: "enc" },
      shared,
      7,
      { ...rsa.jwk, n: "A=AA" },
      { ...ec.jwk, x: `${ec.jwk.x}=` },
    ],
  });
  for (const key of [weak, sealing])
    await assertRefused(server, key.sign(alice), /not in the issuer's key set/);
  await assertRefused(server, signWith(secret, alice, { kid: "shared" }), /has no --secret/);
  await visit(server, ec.sign(alice));
});

test("an issuer's token is a player's, whatever its role", async (t) => {
  const { server } = await serveWithIssuer(t, setOf(ec));
  for (const role of ["host", "admin", "spectator", ["a", "b"]])
    await visit(server, ec.sign({ ...alice, role }));
  await assert.rejects(
    hostDuring(t, server, { token: ec.sign({ ...alice, role: "host" }) }),
    /role is not host/,
  );
  await assert.rejects(hostDuring(t, server), /needs a token/);
});

test("a crowd with a fresh key waits for the issuer while others play, and a withdrawn key ends", async (t) => {
  const { issuer, server } = await serveWithIssuer(t, setOf(rsa, ec), ["--threads", "1"]);
  const held = [];
  const { answer } = issuer;
  issuer.answer = (response) => held.push(response);
  const crowd = Array.from({ length: 10 }, () => visit(server, next.sign(alice)));
  const listing = listRooms(server.httpUrl, { token: () => next.sign(alice) });
  await eventually(() => held.length > 0);
  await visit(server, ec.sign(alice));

  Object.assign(issuer, { answer, keySet: setOf(ec, next) });
  held.forEach(answer);
  await Promise.all([...crowd, listing]);
  await assertRefused(server, rsa.sign(alice), /not in the issuer's key set/);
});

test("a failing issuer locks out no cached key, and an unknown key is told to try again", async (t) => {
  const { issuer, server } = await serveWithIssuer(t, setOf(ec));
  issuer.answer = (response) => response.writeHead(500).end();
  await assertRefused(server, next.sign(alice), /cannot fetch the keys/, CloseCode.unavailable);
  issuer.answer = (response) => response.end("<html>");
  await assert.rejects(listRooms(server.httpUrl, { token: next.sign(alice) }), /503/);
  await visit(server, ec.sign(alice));
  await eventually(() => /answered HTTP 500.*not a JSON object/s.test(server.logs));
});

test("a server starts while its issuer is down, and lets players in once it is up", async (t) => {
  const issuer = await startIssuer(t, setOf(ec));
  const { answer } = issuer;
  issuer.answer = (response) => response.destroy();
  const server = await serveDuring(t, flagsFor(`${issuer.url}/jwks/?v=1`));
  await eventually(() => server.logs.includes("cannot fetch the issuer's keys"));
  issuer.answer = answer;
  await visit(server, ec.sign(alice));
  assert.equal(issuer.requests.at(-1), "/jwks/?v=1");
});

test("follows neither a URL in a token nor a redirect", async (t) => {
  const other = await startIssuer(t, setOf(next));
  const { issuer, server } = await serveWithIssuer(t, setOf(ec));
  await assertRefused(server, next.sign(alice, { jku: other.url, x5u: other.url }), /not in the issuer's/);
  issuer.answer = (response) => response.writeHead(302, { Location: other.url }).end();
  await assertRefused(server, next.sign(alice), /cannot fetch/, CloseCode.unavailable);
  assert.deepEqual(other.requests, []);
});

test("fetches over https only from a server whose certificate it trusts", async (t) => {
  const nginx = await startNginx((await startIssuer(t, setOf(ec))).url);
  t.after(() => nginx.stop());
  const flags = flagsFor(`${nginx.httpUrl}/keys`);
  const trusting = await startCommand("serve", flags, { env: { SSL_CERT_FILE: nginx.certificate } });
  t.after(() => trusting.stop());
  await visit(trusting, ec.sign(alice));
  await assertRefused(await serveDuring(t, flags), ec.sign(alice), /cannot fetch/, CloseCode.unavailable);
});

test("a file of keys is read again for an unknown key", async (t) => {
  const file = join(temporaryFolder(t), "jwks.json");
  writeFileSync(file, JSON.stringify(setOf(rsa)));
  const server = await serveDuring(t, flagsFor(file, alice.iss, "shop,game"));
  await visit(server, rsa.sign(alice));
  writeFileSync(file, JSON.stringify(setOf(next)));
  await visit(server, next.sign(alice));
});

test("says what is wrong with the issuer's flags", async (t) => {
  const folder = temporaryFolder(t);
  const fileOf = (name, content) => {
    writeFileSync(join(folder, name), JSON.stringify(content));
    return flagsFor(join(folder, name));
  };
  for (const [flags, cause] of [
    [["--issuer", "a", "--jwks", "b"], /--audience is required/],
    [["--issuer", "a", "--audience", "b"], /--jwks is required/],
    [["--jwks", "b"], /--issuer is required/],
    [flagsFor("ftp://127.0.0.1/keys"), /--jwks: the URL should look like/],
    [flagsFor(join(folder, "missing")), /missing: No such file/],
    [fileOf("empty", { keys: [] }), /no key for RS256 or ES256/],
    [fileOf("discovery", { jwks_uri: "elsewhere" }), /discovery document/],
    [fileOf("many", { keys: Array(101).fill(ec.jwk) }), /at most 100 keys/],
    [fileOf("large", "x".repeat(2 ** 20)), /at most 1 MiB/],
  ]) {
    await assertFails(launch(["serve", "--port", "0", ...flags]), cause);
  }
});
