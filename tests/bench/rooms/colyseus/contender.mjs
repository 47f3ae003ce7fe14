import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { Client } from "@colyseus/sdk";
import { Inputs, State } from "./state.mjs";

async function join(url, name) {
  const room = await new Client(url).joinOrCreate("arena", { room: name }, State);
  const input = room.input({ type: Inputs });
  let snapshots = 0;
  let shots = 0;
  let hits = 0;
  room.onStateChange((state) => {
    snapshots++;
    shots += state.shots.length;
    for (const shot of state.shots) if (shot.damage > 0) hits++;
  });

  return {
    play({ move, aim, fire }) {
      const { data } = input;
      data.moveX1 = data.moveX2 = move.x;
      data.moveY1 = data.moveY2 = move.y;
      data.aimX1 = data.aimX2 = aim.x;
      data.aimY1 = data.aimY2 = aim.y;
      data.fire1 = data.fire2 = fire;
      input.send();
    },
    view: () => ({
      snapshots,
      shots,
      hits,
      positions: [...room.state.fighters.values()].map(({ x, y }) => ({ x, y })),
    }),
    leave: () => room.leave(),
  };
}

async function fill(url, room, count) {
  const clients = [];
  while (clients.length < count) clients.push(await join(url, room));
  return clients;
}

/** `program` runs the server, which is the file `script` in this folder. */
export function colyseus(name, program, script) {
  return {
    name,
    async start() {
      const server = fork(fileURLToPath(new URL(script, import.meta.url)), {
        execPath: program,
        env: { ...process.env, NODE_ENV: "production" },
        stdio: ["ignore", 2, 2, "ipc"],
      });
      const exited = once(server, "exit");
      const [port] = await Promise.race([once(server, "message"), exited.then(() => [])]);
      if (port === undefined) throw new Error(`${name} ended before it listened`);
      return {
        pid: server.pid,
        fill: (room, count) => fill(`ws://127.0.0.1:${port}`, room, count),
        stop() {
          server.kill();
          return exited;
        },
      };
    },
  };
}
