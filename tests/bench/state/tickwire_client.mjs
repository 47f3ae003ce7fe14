import { CloseCode, connect } from "tickwire";
import { eventually } from "../../support/server.mjs";

/** A gateway learns of a game through NATS, a moment after it starts. */
function unlessTooEarly(error) {
  if (error.code !== CloseCode.unknownGame && error.code !== CloseCode.unavailable) throw error;
}

/** See clients.mjs. */
export async function join(url, game, room) {
  const client = await eventually(() =>
    connect(url, { game, room, reconnectForMs: 0 }).catch(unlessTooEarly),
  );
  return {
    draw: () => client.sample(),
    counts: () => ({ snapshots: client.stats.snapshots, bytes: client.stats.bytesReceived }),
    entities() {
      if (client.state !== "joined") throw new Error(`a client is ${client.state}`);
      return client.sample().entities.map(({ id, kind, number, position: { x, y } }) => {
        return { kind, number, x, y, isOwn: id === client.avatar };
      });
    },
  };
}
