# What each of the release's public headers declares in the namespace tickwire, with the public members of its
# types. A header comes after those that it includes. "NAME = NUMBER" pins a value too.
error.hpp: { Error: [message], misuse: [] }
limits.hpp:
  limits: [name_length, kinds, properties_per_kind, entities, chunks, string_bytes, list_items, integer,
    inputs_per_message, events_per_message, unconfirmed_events, join_options, event_backlog, state_bytes,
    client_message_bytes, server_message_bytes]
closure.hpp:
  Closure: [code, reason]
  CloseCode: [normal = 1000, going_away = 1001, lost = 1006, message_too_large = 1009, restarting = 1012,
    malformed_message = 4000, out_of_turn = 4001, unsupported_version = 4002, invalid_name = 4003,
    unknown_game = 4004, room_full = 4005, room_closed = 4006, room_locked = 4007, refused = 4008, kicked = 4009,
    seat_expired = 4010, replaced = 4011, unauthorized = 4012, flooding = 4013, timed_out = 4100, too_slow = 4101,
    unavailable = 4102, address_limit = 4103]
  is_temporary: []
math.hpp:
  Vec2: [x, y]
  Vec3: [x, y, z]
  Angle: [radians]
  Quaternion: [x, y, z, w]
  dot: []
  length: []
  limit_length: []
  normalized: []
  wrap_angle: []
  full_turn: []
portable_math.hpp: { portable: [sin, cos, atan2, exp, log] }
time.hpp:
  Duration: []
  TimePoint: []
  Frame: []
  FrameTime: [frame, fraction]
  Rates: [max_tick_rate, tick_rate, send_every, is_valid, duration_of, frames_in, whole_frames_in, send_interval,
    tick_seconds]
  to_seconds: []
  from_seconds: []
schema.hpp:
  Type: [scalar, vec2, vec3, angle, quaternion, integer, boolean, string, bytes]
  Property: [name, type, precision, list, min, max, owner_only, is_smoothed, is_blob, width]
  Kind: [Slot, name, slots, number_count, blob_count, find]
  View: [radius, position, z_up]
  Schema: [entities, room, input, events, view]
  unbounded: []
  is_valid_name: []
  check: []
field.hpp:
  Field<double>: [type, list, name, precision, min, max, owner_only]
  Bytes: []
  default_precision: []
record.hpp: { Record: [kind, is, get, set, numbers, blobs], Blob: [] }
state.hpp:
  State: [frame, room, entities]
  Entity: [id, teleport, teleports, kind, is, get, set, numbers, blobs]
  EntityId: []
  PlayerId: []
room_info.hpp:
  RoomInfo: [name, schema, rates, player]
  RoomListing: [game, name, players, capacity, locked]
scene.hpp:
  Scene: [time, room, entities, spawned, despawned, left_view, resynced, rolled_back, restarted, events, events_lost,
    find]
smoothing.hpp:
  Method: [interpolate, lerp, queue, reckon, spline, automatic]
  Smoothing: [method, delay, min_diff, max_diff, wait_diff, catch_up_diff, catch_up_rate, max_slew, jitter_margin,
    rate, hurry_rate, hurry_above, queue_limit, close_enough, max_guess, ease, blend, turn_blend, speed_property,
    heading_property, z_up, window, quantile, max_wait, lead, adapt_slew, snap]
  KindSmoothing: [kind, smoothing]
  SmoothingStats: [delay, jitter, round_trip, buffer_depth, guessing, stale]
interpolator.hpp: { Interpolator: [push, sample, set_smoothing, stats, reset] }
network.hpp: { NetworkConditions: [latency, jitter, stall, stall_every, trace, seed] }
prediction.hpp: { Prediction: [step, reconcile, ease], StepInfo: [seconds, is_replay] }
upload_options.hpp: { UploadOptions: [threshold, send_interval, max_wait] }
client_options.hpp:
  JoinOption: [name, value]
  ClientOptions: [game, room, spectator, smoothing, kind_smoothing, network, join_options, reconnect_for,
    batch_interval, token]
client_status.hpp:
  ConnectionState: [connecting, joined, reconnecting, closed]
  ClientStats: [delay, jitter, round_trip, buffer_depth, guessing, stale, snapshots, snapshots_skipped,
    keyframes_requested, corrections, resumes, rollbacks, restarts, inputs_refused, bytes_received]
owned_entity.hpp: { OwnedEntity: [set, values, id, despawn] }
client.hpp:
  Client: [now, wait_until_joined, sample, set_input, press, set_camera, send, spawn, set_prediction, set_smoothing,
    set_network, state, room, avatar, closure, stats]
  ListRoomsOptions: [game, token, timeout]
  list_rooms: []
bot.hpp: { Bot: [Brain, game, create, prediction] }
join_request.hpp: { TextMap: [value_or], JoinRequest: [options, claims, is_spectator, accept, refuse] }
world.hpp:
  World: [Entities, spawn, despawn, set_always_visible, find, at, entities, room_name, room, frame, rates, rewind,
    broadcast, send, kick, set_locked, close, run_in_background]
game.hpp:
  Player: [id, options, claims, avatar, is_connected, seen]
  Game: [admit, join, leave, apply_input, handle_event, tick, save, restore]
  GameDefinition: [name, schema, create, capacity, grace, linger, max_rewind, events_per_tick]
  define_game: []
main.hpp:
  Program: [name, version, games, game_flags, bots]
  GameFlag: [name, value_name, description, page, load]
  run: []
wasm_step.hpp: { WasmStep: [avatar, input, step], wasm_step: [] }
