export type { TestJoinOptions, TestPlayer, TestView } from "./test-player.js";
export { type SavedRoom, TestRoom, type TestRoomOptions } from "./test-room.js";
