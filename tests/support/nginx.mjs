import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { eventually } from "./server.mjs";

const shipped = readFileSync(new URL("../../docker/nginx.conf", import.meta.url), "utf8");

/** What Debian's main file does, but in one process and one folder. */
const mainFile = `
  daemon off;
  master_process off;
  pid nginx.pid;
  error_log stderr;
  events {}
  http {
    access_log off;
    ${["client_body", "proxy", "fastcgi", "scgi", "uwsgi"].map((use) => `${use}_temp_path ${use};`).join(" ")}
    include site.conf;
  }`;

async function freePort() {
  const listener = createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

function makeCertificate(folder, host) {
  const kind = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -days 1";
  const rest = `-keyout key.pem -out certificate.pem -subj /CN=${host} -addext subjectAltName=DNS:${host}`;
  execFileSync("openssl", `${kind} ${rest}`.split(" "), { cwd: folder, stdio: "pipe" });
}

function siteFile(replacements) {
  return Object.entries(replacements).reduce((text, [from, to]) => {
    assert.ok(text.includes(from), `docker/nginx.conf lacks "${from}"`);
    return text.replaceAll(from, to);
  }, shipped);
}

/**
 * Runs nginx on loopback with docker/nginx.conf, in front of the server at `upstreamUrl`. `certificate` is the path
 * of its certificate, which is self-signed and for `certifiedHost`.
 */
export async function startNginx(upstreamUrl, certifiedHost = "localhost") {
  const folder = mkdtempSync(join(tmpdir(), "tickwire-nginx-"));
  makeCertificate(folder, certifiedHost);
  const port = await freePort();
  const site = siteFile({
    "127.0.0.1:8080": new URL(upstreamUrl).host,
    "listen 443": `listen 127.0.0.1:${port}`,
    "/etc/tickwire": folder,
  });
  writeFileSync(join(folder, "site.conf"), site);
  writeFileSync(join(folder, "nginx.conf"), mainFile);

  // Debian's is in /usr/sbin, which is not on every user's PATH.
  const env = { ...process.env, PATH: `${process.env.PATH}:/usr/sbin` };
  const child = spawn("nginx", ["-p", folder, "-c", "nginx.conf"], {
    env,
    stdio: ["ignore", "ignore", "pipe"],
  });
  await once(child, "spawn");
  const kill = () => child.kill("SIGKILL");
  process.once("exit", kill);
  const closed = once(child, "close").then(() => process.off("exit", kill));
  let logs = "";
  child.stderr.setEncoding("utf8").on("data", (text) => {
    logs += text;
  });

  // It writes this file once it listens.
  await eventually(() => {
    assert.equal(child.exitCode, null, `nginx ended before it listened:\n${logs}`);
    return existsSync(join(folder, "nginx.pid"));
  });
  return {
    port,
    httpUrl: `https://localhost:${port}/play`,
    wsUrl: `wss://localhost:${port}/play`,
    certificate: join(folder, "certificate.pem"),
    async stop() {
      kill();
      await closed;
      rmSync(folder, { recursive: true });
    },
  };
}
