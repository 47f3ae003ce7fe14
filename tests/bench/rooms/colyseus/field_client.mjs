import { Client } from "@colyseus/sdk";
import { OpenState, SightState } from "./field_state.mjs";

/** See state/clients.mjs. */
export async function join(url, game, name) {
  const State = game === "sight" ? SightState : OpenState;
  const room = await new Client(url).joinOrCreate(game, { room: name }, State);
  const counts = { snapshots: 0, bytes: 0 };
  room.onStateChange(() => counts.snapshots++);
  room.connection.transport.ws.addEventListener("message", ({ data }) => {
    counts.bytes += data.byteLength;
  });

  return {
    counts: () => counts,
    entities() {
      if (!room.connection.isOpen) throw new Error("a client is disconnected");
      const { heroes, monsters, tiles } = room.state;
      const own = heroes?.get(room.sessionId);
      return Object.entries({ hero: heroes, monster: monsters, tile: tiles }).flatMap(([kind, things]) =>
        Array.from(things?.values() ?? [], (thing) => {
          return { kind, number: thing.number, x: thing.x / 100, y: thing.y / 100, isOwn: thing === own };
        }),
      );
    },
  };
}
