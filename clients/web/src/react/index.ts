// The public names of `tickwire/react`.

export type { RoomState } from "./room-store.js";
export { type ClientStatus, useClient } from "./use-client.js";
export { useGameEvent } from "./use-game-event.js";
export { useRoomState } from "./use-room-state.js";
