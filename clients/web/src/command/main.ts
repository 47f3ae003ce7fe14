#!/usr/bin/env node
// The command `tickwire`. It has `dev` and `start` of its own, and passes the rest to the server's program.

import process from "node:process";
import { Failure } from "./failure.js";
import { passThrough } from "./pass-through.js";

const usage = `Usage: tickwire dev GAME [--port N] [--host ADDRESS] [--server URL [--token TOKEN]] [serve's flags]
       tickwire start GAME [serve's flags]
       tickwire COMMAND [flags]

GAME is a module whose default export is what host() takes as its options.

  dev      Runs the server, the game and the project's Vite page, and swaps the rules in on each save
  start    Runs the server and the game for production
  COMMAND  One of the server's, such as serve, health, token, schema or bots. It lists its flags with --help
`;

const asksForHelp = (word: string) => word === "--help" || word === "-h";

async function run(words: string[]): Promise<number> {
  const [name = "--help", ...rest] = words;
  if (name === "dev" || name === "start") {
    if (rest.some(asksForHelp)) {
      console.log(usage);
      return 0;
    }
    // Loaded only now, so that a health check starts quickly.
    return name === "dev"
      ? (await import("./dev/dev.js")).dev(rest)
      : (await import("./start.js")).start(rest);
  }
  if (asksForHelp(name)) console.log(usage);
  return passThrough(words);
}

// A terminal that has closed must not cut the stopping short.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const status = await run(process.argv.slice(2)).catch((error: unknown) => {
  console.error(error instanceof Failure ? `tickwire: ${error.message}` : error);
  return error instanceof Failure ? error.status : 1;
});
// The game's own timers and sockets would keep the process alive.
process.stdout.write("", () => process.stderr.write("", () => process.exit(status)));
