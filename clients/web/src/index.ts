export { type Client, type ClientEvents, connect } from "./client.js";
export { CloseCode, type Closure, ConnectionError } from "./closure.js";
export type { ClientStats, ConnectionState } from "./core.js";
export type { AnyGame, Entity, Game, Quaternion, Scene, Value, Vec2, Vec3 } from "./game.js";
export type { ClientOptions, Smoothing } from "./options.js";
export type { Kind, Property, RoomInfo, Schema } from "./schema.js";
