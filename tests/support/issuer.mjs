// A stand-in for a sign-in service, on loopback.
import { execFileSync } from "node:child_process";
import { generateKeyPairSync, sign } from "node:crypto";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";

const encode = (part) => Buffer.from(JSON.stringify(part)).toString("base64url");
export const inSeconds = (seconds) => Math.floor(Date.now() / 1000) + seconds;

/** A key pair for RS256 or ES256. `jwk` is its public half. */
export function makeKey(alg, kid, options = { modulusLength: 2048, namedCurve: "P-256" }) {
  const { publicKey, privateKey } = generateKeyPairSync(alg === "ES256" ? "ec" : "rsa", options);
  return {
    publicKey,
    jwk: { ...publicKey.export({ format: "jwk" }), kid, alg, use: "sig" },
    sign(claims, header = {}) {
      const body = `${encode({ alg, kid, typ: "JWT", ...header })}.${encode(claims)}`;
      const signature = sign("sha256", Buffer.from(body), { key: privateKey, dsaEncoding: "ieee-p1363" });
      return `${body}.${signature.toString("base64url")}`;
    },
    /** Self-signed, in PEM. */
    certificate(folder) {
      const file = join(folder, `${kid}.pem`);
      writeFileSync(file, privateKey.export({ format: "pem", type: "pkcs8" }));
      return String(execFileSync("openssl", ["req", "-x509", "-key", file, "-subj", "/CN=issuer"]));
    },
  };
}

/** Serves `keySet` at every path, until the test ends. Replace `answer` to make it misbehave. */
export async function startIssuer(t, keySet) {
  const issuer = {
    keySet,
    /** The path of each request so far. */
    requests: [],
    answer: (response) => response.end(JSON.stringify(issuer.keySet)),
  };
  const server = createServer((request, response) => {
    issuer.requests.push(request.url);
    issuer.answer(response);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => {
    server.close();
    server.closeAllConnections();
  });
  issuer.url = `http://127.0.0.1:${server.address().port}`;
  return issuer;
}
