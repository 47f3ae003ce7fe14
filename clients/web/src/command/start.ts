import process from "node:process";
import { pathToFileURL } from "node:url";
import { ConnectionError } from "../connection/closure.js";
import { type Host, host } from "../host/host.js";
import type { HostOptions } from "../host/options.js";
import { planOf } from "../host/plan.js";
import { Failure } from "./failure.js";
import { Flags } from "./flags.js";
import { findGame, gameIn } from "./game-module.js";
import { findProgram, withPlatformPort } from "./program.js";
import { startServer } from "./server.js";
import { onStopSignal } from "./stopping.js";

async function loadGame(path: string | undefined): Promise<HostOptions> {
  const module = await import(pathToFileURL(findGame(path)).href).catch((error) => {
    if (error?.code !== "ERR_UNKNOWN_FILE_EXTENSION") throw error;
    throw new Failure(`this Node cannot run ${path}: build it first, as with vite build --ssr ${path}`);
  });
  try {
    const game = gameIn(module);
    planOf(game);
    return game;
  } catch (error) {
    throw new Failure(`${path}: ${(error as Error).message}`);
  }
}

/** `tickwire start`: hosts the game in this process, on a server that is its child. Neither outlives the other. */
export async function start([path, ...words]: string[]): Promise<number> {
  const game = await loadGame(path);
  const program = withPlatformPort(findProgram());
  const stopRequest = new Promise<void>((resolve, reject) => {
    onStopSignal(() => resolve());
    process.on("uncaughtException", reject);
  });
  const server = await startServer(program, new Flags(words), [`--require-game=${game.game}`]);

  let hosted: Host | undefined;
  try {
    hosted = await host(server.url, { ...game, token: server.token });
    for (const line of server.announcements) console.error(line);
    await Promise.race([stopRequest, server.ended, hosted.stopped]);
  } catch (error) {
    throw error instanceof ConnectionError ? new Failure(error.message) : error;
  } finally {
    // The server ends the rooms that cannot be saved, so the drain does not wait for their players.
    await Promise.allSettled([server.stop(), hosted?.drain()]);
  }
  const failure = await server.ended;
  if (failure) throw failure;
  return 0;
}
