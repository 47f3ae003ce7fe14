import { spawn } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { Failure } from "./failure.js";
import type { Flags } from "./flags.js";
import { hostToken, secretIn } from "./host-token.js";
import type { Program } from "./program.js";

/** `tickwire serve` with no games of its own, as a child process whose log goes to ours. */
export interface Server {
  /** Its base, such as http://127.0.0.1:8080. */
  readonly url: string;
  /** Lets this process host there. */
  readonly token: string;
  /** The log's lines that give the addresses of the page and of the console. They are left to the caller. */
  readonly announcements: readonly string[];
  /** Resolves once it has ended: to nothing if it has stopped in good order. */
  readonly ended: Promise<Failure | undefined>;
  /** It takes its hosts' last saves first, so keep them running until `ended`, which this returns. */
  stop(): Promise<Failure | undefined>;
}

/** The lines may be JSON. */
const pageLine = /(?:^|"message":")Open (http:\/\/[^/]+)\//;
const consoleLine = /(?:^|"message":")The console is at /;
/** The server's first line cannot know that this process is about to host a game, at that game's own rate. */
const noGames = /no game of its own at \d+ ticks a second/;

/** Resolves once the server listens. `ownFlags` override the user's. */
export async function startServer(program: Program, flags: Flags, ownFlags: string[]): Promise<Server> {
  const env: NodeJS.ProcessEnv = { TICKWIRE_GAMES: "none", ...program.env };
  let secret = secretIn(flags, "host-secret");
  // Without a secret, anyone behind a proxy on this machine could host.
  if (secret === undefined) env.TICKWIRE_HOST_SECRET = secret = randomBytes(32).toString("hex");

  const child = spawn(program.file, ["serve", ...flags.words, ...ownFlags], {
    env,
    stdio: ["ignore", "inherit", "pipe"],
    // Out of the terminal's reach, whose SIGHUP would end it with nothing saved.
    detached: true,
  });
  const ended = once(child, "close").then(([status, signal]) => {
    if (status === 0) return undefined;
    return new Failure(`the server has ended with ${signal ?? `status ${status}`}`, status ?? 1);
  });

  const announcements: string[] = [];
  const url = await new Promise<string>((resolve, reject) => {
    createInterface(child.stderr).on("line", (line) => {
      const address = pageLine.exec(line)?.[1];
      if (address) resolve(address);
      if (address || consoleLine.test(line)) announcements.push(line);
      else console.error(line.replace(noGames, "your game"));
    });
    ended.then((failure) => reject(failure ?? new Failure("the server has stopped")), reject);
  });
  const stop = () => {
    child.kill("SIGTERM");
    return ended;
  };
  return { url, token: hostToken(secret), announcements, ended, stop };
}
