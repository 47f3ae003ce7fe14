/** @internal Puts the Base64 first in a bundle. In the midst of the code, it costs 2 KB more once gzipped. */
export {} from "./wasm-binary.js";

// The public names.

export { type Client, type ClientEvents, connect, type Listeners } from "./client.js";
export { CloseCode, type Closure, ConnectionError } from "./connection/closure.js";
export { createLink, type Link, type NetworkConditions } from "./network.js";
export type { ClientOptions } from "./options.js";
export type { OwnedEntity, UploadOptions } from "./owned.js";
export type { Avatar, Prediction, Step, StepInfo, WorldPrediction } from "./prediction.js";
export { RequestError, type RequestOptions } from "./requests.js";
export { type ListRoomsOptions, listRooms, type RoomListing } from "./rooms.js";
export type { Player, Rules, World } from "./rules/rules.js";
export { createInterpolator, type Interpolator, type InterpolatorOptions } from "./scene/interpolator.js";
export { showStats } from "./scene/overlay.js";
export type { Method, Smoothing, SmoothingSettings, SmoothingStats } from "./scene/smoothing.js";
export type { EntityState, State } from "./scene/state.js";
export type { Described, Description, Properties } from "./schema/description.js";
export type {
  AnyGame,
  Button,
  Columns,
  Entity,
  Game,
  GameEvent,
  Quaternion,
  Scene,
  Value,
  Vec2,
  Vec3,
} from "./schema/game.js";
export type {
  Audience,
  Kind,
  Property,
  Rates,
  RequestKind,
  RoomInfo,
  Schema,
  View,
} from "./schema/schema.js";
export type { ClientStats, ConnectionState, StateChange } from "./wasm/core.js";
export { loadStep } from "./wasm/wasm-step.js";
