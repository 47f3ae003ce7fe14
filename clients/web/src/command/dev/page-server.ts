// The project's Vite, as the one address of the page and the game's server.

import { once } from "node:events";
import type { Server } from "node:http";
import { type AddressInfo, createServer } from "node:net";
import process from "node:process";
import { Failure, usageError } from "../failure.js";
import type { Flags } from "../flags.js";
import type { Vite, ViteServer } from "./vite.js";

export interface Address {
  readonly host: string | undefined;
  readonly port: number | undefined;
}

const defaults = { host: "127.0.0.1", port: 8080 };
/** The server's routes, but for /host and /metrics. To Vite, a key that starts with ^ is a pattern. */
const serverRoutes =
  "^/((ws|queue|rooms|healthz|readyz|tickwire(-lobby|-predict)?\\.js)(\\?|$)|(console|backend/rooms)([/?]|$))";

export function takeAddress(flags: Flags): Address {
  const port = flags.take("port") ?? (process.env.PORT || undefined);
  if (port !== undefined && !(/^\d+$/.test(port) && Number(port) < 2 ** 16))
    throw usageError(`--port must be from 0 to 65535, not "${port}"`);
  return { host: flags.take("host"), port: port === undefined ? undefined : Number(port) };
}

/** Vite 6 takes port 0 to mean its default. */
async function freePort(): Promise<number> {
  const probe = createServer().listen(0, defaults.host);
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

interface Logger {
  error(message: string, options?: { error?: NodeJS.ErrnoException | null }): void;
}

/** A page that reloads or closes may reset its socket, which Vite's proxy would report with a stack. */
function ignoreResets(logger: Logger): void {
  const report = logger.error.bind(logger);
  logger.error = (message, options) => {
    const isReset = ["ECONNRESET", "EPIPE"].includes(options?.error?.code ?? "");
    if (!(isReset && message.includes("ws proxy"))) report(message, options);
  };
}

/** `localhost` may mean either loopback address, and Vite listens on only one. */
function alsoListenOnIpv6(pages: Server): void {
  const twin = createServer({ allowHalfOpen: true, noDelay: true }, (socket) =>
    pages.emit("connection", socket),
  );
  // The system may have no IPv6, and the address that we print works without it.
  twin.on("error", () => {});
  pages.once("listening", () => twin.listen((pages.address() as AddressInfo).port, "::1"));
  pages.once("close", () => twin.close());
}

function proxyPlugin(target: string): object {
  const ownListeners = process.listeners("SIGTERM");
  return {
    name: "tickwire:proxy",
    config: ({ server }: { server?: Partial<Address> }) => ({
      // The project's configuration overrides the defaults.
      server: {
        host: server?.host ?? defaults.host,
        port: server?.port ?? defaults.port,
        // The console wants the page's own Host header, and a certificate the server's.
        proxy: { [serverRoutes]: { target, ws: true, changeOrigin: target.startsWith("https") } },
      },
      // Otherwise Vite would compile a linked copy along with the rules.
      ssr: { external: ["tickwire"] },
    }),
    configResolved: ({ logger }: { logger: Logger }) => ignoreResets(logger),
    configureServer({ config, httpServer }: ViteServer) {
      if (config.server.host === defaults.host) alsoListenOnIpv6(httpServer);
      // Vite's would end the process before the rooms are saved.
      for (const listener of process.listeners("SIGTERM")) {
        if (!ownListeners.includes(listener)) process.off("SIGTERM", listener);
      }
    },
  };
}

/** Resolves once it listens. Unless a port is asked for, a busy one makes it take the next. */
export async function startPageServer(
  vite: Vite,
  { host, port }: Address,
  serverUrl: string,
  plugins: object[],
): Promise<ViteServer> {
  const server = await vite.createServer({
    clearScreen: false,
    server: { host, port: port === 0 ? await freePort() : port, strictPort: port ? true : undefined },
    plugins: [proxyPlugin(serverUrl), ...plugins],
  });
  await server.listen().catch((error: Error) => {
    throw new Failure(`${error.message}. Choose another address with --port or --host`);
  });
  return server;
}
