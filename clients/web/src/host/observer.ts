/** Hears what becomes of a game's rooms, each time before the server does. */
export interface RoomObserver {
  handleRestore(room: string): void;
  handleFailure(room: string, cause: unknown): void;
  /** `goesOn` if the room has a save, from which another host can continue it. */
  handleEnd(room: string, ending: { goesOn: boolean; players: number }): void;
}
