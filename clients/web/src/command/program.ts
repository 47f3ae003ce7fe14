// Finds the server's program, or says why it cannot run here.

import { spawnSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, statSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join, resolve } from "node:path";
import process from "node:process";
import { Failure } from "./failure.js";

export interface Program {
  readonly file: string;
  /** The whole environment to run it in. */
  readonly env: NodeJS.ProcessEnv;
}

/** The field `runsOn` of the server's package.json. */
interface Platform {
  readonly arch: string;
  readonly glibc: string;
}

/** Where Debian, Fedora and openSUSE keep their certificate authorities. Our OpenSSL knows only Debian's place. */
const systemAuthorities = [
  "/etc/ssl/certs/ca-certificates.crt",
  "/etc/pki/tls/certs/ca-bundle.crt",
  "/etc/ssl/ca-bundle.pem",
];

const missingPackage = `the server is in the package tickwire-server, which is not installed.
In a project that create-tickwire made, it is vendor/tickwire-server.tgz, which npm install installs.
Otherwise install the tarball that comes with that of tickwire:

  npm install PATH/tickwire-server-*.tgz

Or set TICKWIRE_PROGRAM to the path of a server that you have built or installed.`;

function cannotRun(cause: string, arch = "x64"): Failure {
  const platform = `linux/${arch === "x64" ? "amd64" : arch}`;
  const wsl = "Run this project in WSL 2, which `wsl --install` sets up. Or run";
  const docker = [
    `docker run --rm --init --platform ${platform} -p 127.0.0.1:8090-8091:8090-8091`,
    '-v "$PWD/node_modules/tickwire-server:/server" debian:12-slim /server/bin/tickwire serve',
    // The console needs a port of its own, since Docker's connections do not come from loopback.
    "--host 0.0.0.0 --port 8090 --admin-port 8091 --games none --host-secret SECRET",
  ];
  return new Failure(`${cause}.
${process.platform === "win32" ? wsl : "Run"} the server in Docker, from this folder, with any long SECRET:

  ${docker.join(" ")}

And then, beside it:

  npx tickwire dev GAME --server http://127.0.0.1:8090 --host-secret SECRET`);
}

function findManifest(): string | undefined {
  // Some package managers hide the project's packages from each other.
  for (const base of [import.meta.url, resolve("package.json")]) {
    try {
      return createRequire(base).resolve("tickwire-server/package.json");
    } catch {}
  }
  return undefined;
}

/** Only running the program shows whether the system's libraries will do. */
function tryOut(file: string, { arch, glibc }: Platform): void {
  try {
    // Not every package manager keeps a file's mode.
    if ((statSync(file).mode & 0o111) === 0) chmodSync(file, 0o755);
  } catch (error) {
    throw new Failure(`install tickwire-server again: ${(error as Error).message}`);
  }
  const { error, status, stderr } = spawnSync(file, ["--version"], { encoding: "utf8" });
  if (status === 0) return;
  // The file is there, so what is missing is glibc's loader.
  const lacksLoader = (error as NodeJS.ErrnoException | undefined)?.code === "ENOENT";
  const cause = lacksLoader ? "this system has no glibc" : (error?.message ?? stderr.split("\n")[0]);
  throw cannotRun(
    `the server does not run here: ${cause}.\nIt needs glibc ${glibc} and GCC 12's libstdc++, as in Debian 12, Ubuntu 22.04 or later, and not Alpine's musl`,
    arch,
  );
}

function packagedProgram(): Program {
  if (process.platform !== "linux") {
    const names: Record<string, string> = { darwin: "macOS", win32: "Windows" };
    throw cannotRun(`the server runs on Linux, and this is ${names[process.platform] ?? process.platform}`);
  }
  const manifest = findManifest();
  if (!manifest) throw new Failure(missingPackage);
  const { runsOn } = JSON.parse(readFileSync(manifest, "utf8")) as { runsOn: Platform };
  if (runsOn.arch !== process.arch)
    throw cannotRun(`this server is built for ${runsOn.arch} processors, not ${process.arch}`, runsOn.arch);

  const home = dirname(manifest);
  const file = join(home, "bin/tickwire");
  tryOut(file, runsOn);
  const { SSL_CERT_FILE, SSL_CERT_DIR } = process.env;
  if (SSL_CERT_FILE || SSL_CERT_DIR) return { file, env: process.env };
  const authorities = systemAuthorities.find(existsSync) ?? join(home, "share/ca-certificates.crt");
  return { file, env: { ...process.env, SSL_CERT_FILE: authorities } };
}

/** The program stops when this process ends, even by SIGKILL. */
export function findProgram(): Program {
  const { TICKWIRE_PROGRAM } = process.env;
  if (TICKWIRE_PROGRAM && !existsSync(TICKWIRE_PROGRAM))
    throw new Failure(`TICKWIRE_PROGRAM: there is no file ${TICKWIRE_PROGRAM}`);
  const { file, env } = TICKWIRE_PROGRAM
    ? { file: resolve(TICKWIRE_PROGRAM), env: process.env }
    : packagedProgram();
  return { file, env: { ...env, TICKWIRE_PARENT_PID: String(process.pid) } };
}

/** Hosting platforms say in PORT where to listen, and connect from another machine. */
export function withPlatformPort({ file, env }: Program): Program {
  if (!env.PORT) return { file, env };
  const [port, host] = [env.TICKWIRE_PORT || env.PORT, env.TICKWIRE_HOST || "0.0.0.0"];
  return { file, env: { ...env, TICKWIRE_PORT: port, TICKWIRE_HOST: host } };
}
