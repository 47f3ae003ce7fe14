import assert from "node:assert/strict";
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { test } from "node:test";
import { promisify } from "node:util";
import { connect } from "tickwire";
import { eventually, program, startServer } from "../support/server.mjs";

const windowProgram = `${program}-arena`;
const skip = !existsSync(windowProgram) && "the window is built only where SDL2 is present";

/** Starts an X server without a screen, and returns the environment in which programs use it. */
async function startDisplay(t) {
  const flags = ["-displayfd", "1", "-screen", "0", "1200x720x24", "-nolisten", "tcp", "-noreset"];
  const xvfb = spawn("Xvfb", flags, { stdio: ["ignore", "pipe", "ignore"] });
  t.after(() => xvfb.kill());
  const [number] = await once(xvfb.stdout, "data");
  return {
    ...process.env,
    DISPLAY: `:${Number(number)}`,
    SDL_VIDEODRIVER: "x11",
    SDL_RENDER_DRIVER: "software",
  };
}

test("the native window joins, moves and shoots beside a web client", { skip }, async (t) => {
  const server = await startServer();
  t.after(() => server.stop());
  const spectator = await connect(server.wsUrl, {
    game: "arena",
    room: "native",
    spectator: true,
    joinOptions: { bots: "0" },
  });
  t.after(() => spectator.leave());

  const env = await startDisplay(t);
  const xdotool = (...words) => promisify(execFile)("xdotool", words, { env, timeout: 30_000 });
  const game = spawn(windowProgram, [server.wsUrl, "--name", "Native", "--room", "native"], { env });
  t.after(() => game.kill("SIGKILL"));
  const closed = once(game, "close");
  const { stdout } = await xdotool("search", "--sync", "--name", "connected . Native . kills");
  await xdotool("windowfocus", "--sync", stdout.trim());

  const fighter = await eventually(() => spectator.sample().entities.find(({ name }) => name === "Native"));
  const start = { ...fighter.position };
  const [key, sign] = start.y < 12 ? ["w", -1] : ["s", 1];
  await xdotool("keydown", key, "mousedown", "1");
  await eventually(() => spectator.sample().events.some(({ shooter }) => shooter === fighter.id));
  await eventually(() => spectator.sample() && (fighter.position.y - start.y) * sign > 0.5);

  await xdotool("keydown", "Escape");
  assert.deepEqual(await closed, [0, null]);
});
