// The public names of `tickwire/lobby`.

export { type ListRoomsOptions, listRooms, type RoomListing } from "../rooms.js";
export { type FindMatchOptions, findMatch, type Match, type QueueProgress } from "./find-match.js";
export { type WatchRoomsOptions, watchRooms } from "./watch.js";
