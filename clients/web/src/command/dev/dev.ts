import { download, routeUrl } from "../../connection/http.js";
import { Failure, usageError } from "../failure.js";
import { Flags } from "../flags.js";
import { findGame } from "../game-module.js";
import { hostToken, secretIn } from "../host-token.js";
import { findProgram } from "../program.js";
import { type Server, startServer } from "../server.js";
import { onStopSignal } from "../stopping.js";
import { startPageServer, takeAddress } from "./page-server.js";
import { Reloader } from "./reloader.js";
import { importVite, type ViteServer } from "./vite.js";

type DevServer = Omit<Server, "token"> & { readonly token: string | undefined };

function startOwnServer(flags: Flags): Promise<Server> {
  const { file, env } = findProgram();
  // Each swap would log the coming and going of a host.
  const quiet = { file, env: { TICKWIRE_LOG_LEVEL: "warning", ...env } };
  return startServer(quiet, flags, ["--host=127.0.0.1", "--port=0"]);
}

/** For `--server`. */
async function findRunningServer(base: string, flags: Flags): Promise<DevServer> {
  const secret = secretIn(flags, "host-secret") ?? secretIn(flags, "secret");
  const token = flags.take("token") ?? (secret && hostToken(secret));
  for (const name of ["host-secret", "host-secret-file", "secret", "secret-file"]) flags.take(name);
  const [unused] = flags.words;
  if (unused) throw usageError(`${unused.split("=")[0]} is for the server: give it to the one at --server`);

  try {
    const probe = routeUrl(base, "http", "healthz");
    await download(probe, { timeoutMs: 5000 });
    const url = new URL(".", probe).href.slice(0, -1);
    return { url, token, announcements: [], ended: new Promise(() => {}), stop: async () => undefined };
  } catch (error) {
    throw new Failure(`--server must name a server that is running: ${(error as Error).message}`);
  }
}

function announce({ resolvedUrls }: ViteServer, { url, announcements }: DevServer, isOwn: boolean): void {
  const pages = [...resolvedUrls.local, ...resolvedUrls.network];
  for (const page of pages) console.error(`Open ${page}`);
  const consoleUrl = /http:[^\s"]+\/console[^\s"]*/.exec(announcements.join("\n"))?.[0] ?? `${url}/console`;
  const origin = new URL(pages[0] ?? url).origin;
  console.error(
    isOwn
      ? `The console is at ${consoleUrl.replace(`${url}/`, `${origin}/`)}`
      : "The console is at the address that the server printed",
  );
}

/** `tickwire dev`: the server, the rules and the project's Vite page behind one address. */
export async function dev([path, ...words]: string[]): Promise<number> {
  const file = findGame(path);
  const flags = new Flags(words);
  const address = takeAddress(flags);
  const base = flags.take("server");
  const server: DevServer = await (base ? findRunningServer(base, flags) : startOwnServer(flags));
  const stopRequest = new Promise<void>((resolve) => onStopSignal(() => resolve()));

  let reloader: Reloader | undefined;
  async function run(): Promise<Failure | undefined> {
    const vite = await importVite();
    reloader = new Reloader({ file, runnerUrl: vite.runnerUrl, serverUrl: server.url, token: server.token });
    const pages = await startPageServer(vite, address, server.url, reloader.plugins);
    await reloader.settled();
    announce(pages, server, !base);
    return server.ended;
  }

  try {
    const failure = await Promise.race([run(), stopRequest]);
    if (failure) throw failure;
    return 0;
  } finally {
    await Promise.all([server.stop(), reloader?.close()]);
  }
}
