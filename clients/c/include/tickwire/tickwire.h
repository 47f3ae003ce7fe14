// Tickwire's client and interpolator, for C99 and for any language that can call C. docs/c.md is the guide.
//
// The caller owns the socket and the clock: the library does no I/O and starts no thread. These rules hold
// throughout.
//
// - A function that can fail returns a `tickwire_result`. After a failure it has changed nothing, and
//   `tickwire_last_error` names the cause.
// - A handle is checked on each use, so one that is stale is an error. A handle of zero is never valid.
// - Arguments are copied. Text is UTF-8, and ends with a zero unless it comes with a size. In a struct, null
//   text counts as empty.
// - What a function *lends*, whether a pointer or a record, is valid and unchanged until the next call of the
//   same function with the same handle, or until that handle is destroyed.
// - Any thread may make any call, and calls with one handle take turns. So one thread can serve the socket
//   while another samples and reads the scene.
// - A name that ends in `_us` is in microseconds. `now_us` is the time on one monotonic clock, from 0 to
// 2^52.

#ifndef TICKWIRE_TICKWIRE_H
#define TICKWIRE_TICKWIRE_H

// NOLINTBEGIN(modernize-*, readability-identifier-naming, performance-enum-size): this is C.

#include <stdbool.h>
#include <stdint.h>

#if defined(_WIN32) && defined(TICKWIRE_C_EXPORTS)
#define TICKWIRE_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define TICKWIRE_API __attribute__((visibility("default")))
#else
#define TICKWIRE_API
#endif

#ifdef __cplusplus
extern "C" {
#endif

// ---- Errors and versions ----

typedef int32_t tickwire_result;
enum {
    TICKWIRE_OK = 0,
    /// A null pointer, an unknown name, or a number or an index that is out of range.
    TICKWIRE_ERROR_ARGUMENT = 1,
    /// The handle has been destroyed, has expired, or is of another type.
    TICKWIRE_ERROR_HANDLE = 2,
    /// The property has another type, or the record another kind.
    TICKWIRE_ERROR_TYPE = 3,
    /// The call cannot be made now, or with these values: say an event before joining, or a write to a scene.
    TICKWIRE_ERROR_REFUSED = 4,
    /// A callback may call only the functions of kinds, records and worlds.
    TICKWIRE_ERROR_IN_CALLBACK = 5,
    TICKWIRE_ERROR_VERSION = 6,
    /// Memory has run out, or the library has a bug. Destroy the handle.
    TICKWIRE_ERROR_INTERNAL = 7
};

/// Why this thread's last failed call failed. Never null, and valid until this thread's next failure.
TICKWIRE_API const char* tickwire_last_error(void);

/// Changes whenever the layout of a struct does.
#define TICKWIRE_ABI_VERSION 1

/// Call it first, with `TICKWIRE_ABI_VERSION`. If it fails, the library does not fit this header.
TICKWIRE_API tickwire_result tickwire_check_version(int32_t abi_version);
/// The release, such as "0.1.0".
TICKWIRE_API const char* tickwire_version(void);

// ---- Kinds ----

typedef int32_t tickwire_type;
enum {
    TICKWIRE_TYPE_SCALAR = 1,
    TICKWIRE_TYPE_VEC2 = 2,
    TICKWIRE_TYPE_VEC3 = 3,
    /// In radians.
    TICKWIRE_TYPE_ANGLE = 4,
    /// x, y, z, w.
    TICKWIRE_TYPE_QUATERNION = 5,
    /// Within 2^53 - 1 of zero.
    TICKWIRE_TYPE_INTEGER = 6,
    TICKWIRE_TYPE_BOOLEAN = 7,
    TICKWIRE_TYPE_STRING = 8,
    TICKWIRE_TYPE_BYTES = 9,
    /// Stored as two numbers: the signed high 32 bits, and the unsigned low 32 bits.
    TICKWIRE_TYPE_INT64 = 10,
    /// Stored as an index into the property's `values`.
    TICKWIRE_TYPE_ENUM = 11,
    TICKWIRE_TYPE_STRUCT = 12,
    TICKWIRE_TYPE_LIST = 13,
    /// Its keys are strings, in ascending order of their bytes.
    TICKWIRE_TYPE_MAP = 14
};

typedef struct tickwire_kind tickwire_kind;
typedef struct tickwire_property tickwire_property;

struct tickwire_property {
    const char* name;
    tickwire_type type;
    /// The most items in a list or map, or bytes in a string. At 0, the protocol's default applies.
    int32_t max_length;
    /// The smallest difference that is sent, for the types up to quaternion.
    double precision;
    /// Each number is clamped to this range when it is sent.
    double min;
    double max;
    /// A struct's fields. A list or a map has one, which describes each item.
    const tickwire_property* fields;
    /// An enum's names.
    const char* const* values;
    int32_t field_count;
    int32_t value_count;
    /// Each value is shown as it was sent, and none between.
    bool stepped;

    // The library fills in the rest, and `tickwire_kind_declare` ignores it.

    /// Where the value is in `tickwire_values`: among the `blobs` for a string, bytes, a list or a map, and
    /// otherwise among the `numbers`. A struct has no place, since each of its fields has one.
    int32_t offset;
    /// What the functions of records call the property: `name`, or "outer.name" for a field of a struct.
    const char* path;
    /// For a list or a map, the kind of a record that holds one item. Its properties are "key", for a map
    /// only, and "item". So a field of a struct in a list is "item.name".
    const tickwire_kind* item_kind;
};

/// A named list of properties: one kind of entity, event or request, or the room's or the input's. The
/// library makes all kinds, and keeps them while it is loaded. Equal kinds have the same address.
struct tickwire_kind {
    /// Empty for the room, the input, a reply and an item.
    const char* name;
    const tickwire_property* properties;
    int32_t property_count;
    int32_t number_count;
    int32_t blob_count;
    /// Whether it is marked for world prediction.
    bool is_predicted;
};

typedef struct tickwire_kinds {
    const tickwire_kind* const* items;
    int32_t count;
} tickwire_kinds;

/// Null if no kind has the name.
TICKWIRE_API const tickwire_kind* tickwire_kinds_find(tickwire_kinds kinds, const char* name);
/// Null if the kind has no property with that `path`.
TICKWIRE_API const tickwire_property* tickwire_kind_find(const tickwire_kind* kind, const char* path);

/// A property with its type's usual precision, and no range.
TICKWIRE_API tickwire_property tickwire_property_defaults(const char* name, tickwire_type type);
/// Makes a kind for an interpolator. A client gets its kinds from the server.
TICKWIRE_API tickwire_result tickwire_kind_declare(const char* name, const tickwire_property* properties,
                                                   int32_t count, const tickwire_kind** kind);

// ---- Records ----

/// The values of one kind's properties. A record is either the caller's, or lent. One that is lent is
/// read-only, unless it says otherwise.
typedef struct tickwire_record {
    uint64_t id;
} tickwire_record;

/// A string, which is followed by a zero, or bytes. For a list or a map, `data` is null and `size` counts the
/// items.
typedef struct tickwire_blob {
    const char* data;
    int32_t size;
} tickwire_blob;

/// A record with its storage, so that reading takes no calls. A property's `offset` gives its place.
typedef struct tickwire_values {
    tickwire_record record;
    const tickwire_kind* kind;
    const double* numbers;
    const tickwire_blob* blobs;
    /// An entity's id, which is never reused in a room. 0 for any other record.
    uint64_t id;
    /// How often the entity has been teleported.
    uint32_t teleports;
} tickwire_values;

/// The values start at zero, empty, or no rotation.
TICKWIRE_API tickwire_result tickwire_record_create(const tickwire_kind* kind, tickwire_record* record);
/// Only for a record of the caller's.
TICKWIRE_API tickwire_result tickwire_record_destroy(tickwire_record record);
/// Gives `to`, which is the caller's, the kind and the values of `from`.
TICKWIRE_API tickwire_result tickwire_record_copy(tickwire_record from, tickwire_record to);
/// The pointers follow the setters, and are valid until the record is destroyed, expires, or is overwritten
/// whole, as by `tickwire_record_copy`.
TICKWIRE_API tickwire_result tickwire_record_values(tickwire_record record, tickwire_values* values);

/// For a scalar, a vector, an angle or a quaternion. `count` must be the type's: from 1 to 4.
TICKWIRE_API tickwire_result tickwire_record_get_numbers(tickwire_record record, const char* path,
                                                         double* numbers, int32_t count);
TICKWIRE_API tickwire_result tickwire_record_set_numbers(tickwire_record record, const char* path,
                                                         const double* numbers, int32_t count);
/// For an integer, an int64, a bool as 0 or 1, or an enum as its index.
TICKWIRE_API tickwire_result tickwire_record_get_integer(tickwire_record record, const char* path,
                                                         int64_t* integer);
TICKWIRE_API tickwire_result tickwire_record_set_integer(tickwire_record record, const char* path,
                                                         int64_t integer);
/// For a string, bytes, or an enum as its name. The text is valid until the value changes or the record goes.
TICKWIRE_API tickwire_result tickwire_record_get_text(tickwire_record record, const char* path,
                                                      tickwire_blob* text);
/// A `size` of -1 means that the text ends with a zero.
TICKWIRE_API tickwire_result tickwire_record_set_text(tickwire_record record, const char* path,
                                                      const char* text, int32_t size);

// Lists and maps. An item is copied into and out of a record of the property's `item_kind`.

TICKWIRE_API tickwire_result tickwire_record_count_items(tickwire_record record, const char* path,
                                                         int32_t* count);
/// Overwrites `item`, which is the caller's, whatever its kind was.
TICKWIRE_API tickwire_result tickwire_record_get_item(tickwire_record record, const char* path, int32_t index,
                                                      tickwire_record item);
/// Only for a list.
TICKWIRE_API tickwire_result tickwire_record_set_item(tickwire_record record, const char* path, int32_t index,
                                                      tickwire_record item);
/// Appends to a list. In a map, the item takes the place of any with the same key.
TICKWIRE_API tickwire_result tickwire_record_add_item(tickwire_record record, const char* path,
                                                      tickwire_record item);
TICKWIRE_API tickwire_result tickwire_record_erase_items(tickwire_record record, const char* path,
                                                         int32_t index, int32_t count);
/// Gives -1 if the map lacks the key. A `size` of -1 means that the key ends with a zero.
TICKWIRE_API tickwire_result tickwire_record_find_key(tickwire_record record, const char* path,
                                                      const char* key, int32_t size, int32_t* index);

/// For an entity that is being predicted: it is drawn at its new values at once, with no motion towards them.
TICKWIRE_API tickwire_result tickwire_record_teleport(tickwire_record entity);

// ---- Scenes and smoothing ----

/// What to draw now. All that it points to is lent.
typedef struct tickwire_scene {
    /// The time shown, on the server's timeline: a frame, and the progress towards the next.
    int64_t frame;
    double fraction;
    tickwire_values room;
    /// In ascending order of id.
    const tickwire_values* entities;
    /// The ids of the entities that the previous scene lacked.
    const uint64_t* spawned;
    /// The entities that the previous scene had and this one lacks, with their last values. Those that are
    /// only hidden or out of view are in `left_view`.
    const tickwire_values* despawned;
    const tickwire_values* left_view;
    /// The game's events that the time shown has reached since the previous scene, in order.
    const tickwire_values* events;
    /// Null, or why a step of the prediction was discarded during this call.
    const char* prediction_error;
    int32_t entity_count;
    int32_t spawned_count;
    int32_t despawned_count;
    int32_t left_view_count;
    int32_t event_count;
    /// The time has jumped: into a new epoch, or forward by over a second.
    bool resynced;
    /// The room lost its server, and went back to its last checkpoint, or started afresh.
    bool rolled_back;
    bool restarted;
    /// Some earlier events will never be delivered.
    bool events_lost;
} tickwire_scene;

typedef int32_t tickwire_method;
enum {
    TICKWIRE_METHOD_INTERPOLATE = 0,
    TICKWIRE_METHOD_LERP = 1,
    TICKWIRE_METHOD_QUEUE = 2,
    TICKWIRE_METHOD_RECKON = 3,
    TICKWIRE_METHOD_SPLINE = 4,
    TICKWIRE_METHOD_AUTOMATIC = 5
};

/// For a duration that the method is to choose.
#define TICKWIRE_UNSET (-1)

/// How received states become motion. <tickwire/smoothing.hpp> explains each setting, under the same name.
typedef struct tickwire_smoothing {
    tickwire_method method;

    // Interpolate and spline. `delay_us` may be `TICKWIRE_UNSET`.
    int64_t delay_us;
    double min_diff;
    double max_diff;
    double wait_diff;
    double catch_up_diff;
    double catch_up_rate;
    double max_slew;
    int64_t jitter_margin_us;

    // Lerp and queue.
    double rate;
    double hurry_rate;
    int32_t hurry_above;
    int32_t queue_limit;
    double close_enough;

    // Reckon, spline and automatic. `max_guess_us` may be `TICKWIRE_UNSET`.
    int64_t max_guess_us;
    int64_t ease_us;
    int64_t blend_us;

    // Reckon.
    int64_t turn_blend_us;
    const char* speed_property;
    const char* heading_property;
    bool z_up;

    // Automatic.
    int64_t window_us;
    double quantile;
    double max_wait;
    int64_t lead_us;
    double adapt_slew;
    int64_t snap_us;
} tickwire_smoothing;

TICKWIRE_API tickwire_smoothing tickwire_smoothing_defaults(void);

/// Settings for one kind of entity, in place of the room's.
typedef struct tickwire_kind_smoothing {
    const char* kind;
    tickwire_smoothing smoothing;
} tickwire_kind_smoothing;

/// How the last scene was drawn.
typedef struct tickwire_smoothing_stats {
    /// How far the scene is behind a state that arrives with median latency.
    int64_t delay_us;
    /// The 90th percentile of the states' latency minus the median, over the last 3 s.
    int64_t jitter_us;
    int64_t round_trip_us;
    /// The total time spent extrapolating past the newest state.
    int64_t guessing_us;
    /// How many received states the scene has yet to reach.
    int32_t buffer_depth;
    /// States have stopped arriving, and extrapolation has reached its limit.
    bool stale;
} tickwire_smoothing_stats;

// ---- The client: joining ----

/// A connection to a room, as a player or a spectator.
typedef struct tickwire_client {
    uint64_t id;
} tickwire_client;

/// Something to tell the game, such as a player's name or a room's map.
typedef struct tickwire_option {
    const char* name;
    const char* value;
} tickwire_option;

typedef struct tickwire_options {
    const tickwire_option* items;
    int32_t count;
} tickwire_options;

/// A simulated network, added to the real one in both directions. The default adds no delay.
typedef struct tickwire_network {
    /// One way, up to 5 s.
    int64_t latency_us;
    /// Each message's delay varies by up to this much either way. Up to 5 s.
    int64_t jitter_us;
    /// How long a stall blocks all messages, and the mean time from the start of one stall to the next.
    int64_t stall_us;
    int64_t stall_every_us;
    /// Null, or a recording as CSV text, with the columns `send_ms` and `delay_ms`.
    const char* trace;
    /// The same seed gives the same delays.
    uint64_t seed;
} tickwire_network;

TICKWIRE_API tickwire_network tickwire_network_defaults(void);

typedef struct tickwire_client_options {
    const char* game;
    /// The server opens the room if necessary. If empty, a player joins any room with a free seat.
    const char* room;
    /// A JSON Web Token. Required if the server has a secret or an issuer.
    const char* token;
    /// What `tickwire_client_seat` gave an earlier client. This one takes the seat over, if it is still held.
    const char* seat;
    /// The key of a seat that has been reserved in `room`.
    const char* reservation;
    /// At most 32.
    tickwire_options join_options;
    /// The options of a room that this client opens. Giving any implies `create`.
    tickwire_options create_options;
    /// With no `room`: join only a room whose metadata has these values.
    tickwire_options filter;
    /// How long to keep trying after a connection that had joined is lost. Zero turns reconnecting off.
    int64_t reconnect_for_us;
    /// The minimum time between two messages of inputs and events, up to 200 ms.
    int64_t batch_interval_us;
    tickwire_network network;
    tickwire_smoothing smoothing;
    const tickwire_kind_smoothing* kind_smoothing;
    int32_t kind_smoothing_count;
    /// Watch without taking a seat.
    bool spectator;
    /// Join afresh, instead of closing, if a resume finds the seat gone.
    bool rejoin;
    /// With no `room`, the server opens a new room, and names it with a short code.
    bool create;
    /// As `create`, and the room is in no list, and closed to quick join.
    bool unlisted;
    /// As `create`, and players who name no room may be sent to this one.
    bool open_to_quick_join;
    /// Close with code 4014 instead of opening a room.
    bool must_exist;
} tickwire_client_options;

TICKWIRE_API tickwire_client_options tickwire_client_options_defaults(void);

/// Starts to join: the first poll says to connect.
TICKWIRE_API tickwire_result tickwire_client_create(const tickwire_client_options* options,
                                                    tickwire_client* client);
/// Tells the server nothing. Leave first, or the seat is held for the game's grace time.
TICKWIRE_API tickwire_result tickwire_client_destroy(tickwire_client client);

// ---- Sockets ----

/// The side of a client, a room watch or a queue that needs a WebSocket, so that one piece of the caller's
/// code serves all three. It is valid for as long as its owner is.
typedef struct tickwire_connection {
    uint64_t id;
} tickwire_connection;

TICKWIRE_API tickwire_connection tickwire_client_connection(tickwire_client client);

typedef int32_t tickwire_command_type;
enum {
    /// There is nothing more to do until `deadline_us`.
    TICKWIRE_COMMAND_NONE = 0,
    /// Open a WebSocket to the path in `data`, such as "/ws". This comes again after a connection is lost.
    TICKWIRE_COMMAND_CONNECT = 1,
    /// Write `data` as one binary message. If there is no socket, drop it.
    TICKWIRE_COMMAND_SEND = 2,
    /// Close the socket with `close_code`, and with `data` as the reason. Report nothing more from it.
    TICKWIRE_COMMAND_DISCONNECT = 3
};

#define TICKWIRE_NEVER INT64_MAX

typedef struct tickwire_command {
    tickwire_command_type type;
    int32_t close_code;
    /// Lent.
    tickwire_blob data;
    /// With `TICKWIRE_COMMAND_NONE`: when to poll again at the latest, or `TICKWIRE_NEVER`.
    int64_t deadline_us;
} tickwire_command;

/// Gives the next thing to do with the socket. Call it until there is none: at the deadline, and after any
/// call that may have left something to send. Polling alone, with no sampling, keeps the connection alive.
TICKWIRE_API tickwire_result tickwire_connection_poll(tickwire_connection connection, int64_t now_us,
                                                      tickwire_command* command);

TICKWIRE_API tickwire_result tickwire_connection_handle_open(tickwire_connection connection, int64_t now_us);
/// Takes one whole message, of up to 16 MiB. Smoothing is best if `now_us` is when the message arrived.
TICKWIRE_API tickwire_result tickwire_connection_handle_message(tickwire_connection connection,
                                                                const void* data, int32_t size,
                                                                int64_t now_us);
/// The code is 1006 if the socket broke or could not be opened. `reason` may be null.
TICKWIRE_API tickwire_result tickwire_connection_handle_close(tickwire_connection connection,
                                                              int32_t close_code, const char* reason,
                                                              int64_t now_us);

// ---- The client: its connection ----

/// For the next connection, and those after it. The token is sent when the socket has opened.
TICKWIRE_API tickwire_result tickwire_client_set_token(tickwire_client client, const char* token);
/// Messages that are under way keep their arrival times.
TICKWIRE_API tickwire_result tickwire_client_set_network(tickwire_client client,
                                                         const tickwire_network* network);

/// Gives up the seat. The state is closed at once, but keep polling until the deadline is `TICKWIRE_NEVER`:
/// for up to 5 s, the socket stays open until the game has had the last events.
TICKWIRE_API tickwire_result tickwire_client_leave(tickwire_client client);
/// For a caller that cannot wait: the next polls give the last events, and then close the socket.
TICKWIRE_API tickwire_result tickwire_client_leave_at_once(tickwire_client client, int64_t now_us);
/// Closes, and lets the server hold the seat for a later client.
TICKWIRE_API tickwire_result tickwire_client_suspend(tickwire_client client);
/// Lends a secret line of text, for the `seat` option of a later client. It is empty if there is no seat.
TICKWIRE_API tickwire_result tickwire_client_seat(tickwire_client client, const char** seat);

// ---- The client: its state ----

typedef int32_t tickwire_connection_state;
enum {
    /// Until there is a state to draw.
    TICKWIRE_STATE_CONNECTING = 0,
    TICKWIRE_STATE_JOINED = 1,
    TICKWIRE_STATE_RECONNECTING = 2,
    TICKWIRE_STATE_CLOSED = 3
};

typedef struct tickwire_client_status {
    tickwire_connection_state state;
    /// Why the state is closed or reconnecting. docs/protocol.md lists the codes. The reason is lent.
    int32_t close_code;
    const char* close_reason;
    /// The entity that this player steers, or 0.
    uint64_t avatar;
    /// 0 until the server has answered. It then grows whenever `tickwire_client_room` has something new.
    uint32_t room_version;
    /// The client has closed, and has stopped waiting for the game to handle its last events.
    bool is_finished;
    /// Once it is finished: whether the game has had every event.
    bool were_events_handled;
} tickwire_client_status;

TICKWIRE_API tickwire_result tickwire_client_get_status(tickwire_client client,
                                                        tickwire_client_status* status);

/// What a client learns when it joins. A later connection may bring another seat, or another schema.
typedef struct tickwire_room_info {
    const char* name;
    /// 0 for a spectator.
    uint32_t player;
    /// Frames per second, and frames per snapshot.
    int32_t tick_rate;
    int32_t send_every;
    const tickwire_kind* room;
    const tickwire_kind* input;
    tickwire_kinds entities;
    tickwire_kinds events;
    /// The kinds of the requests' arguments, which have the requests' names, and of their replies, in one
    /// order.
    tickwire_kinds requests;
    tickwire_kinds replies;
} tickwire_room_info;

/// Lends the name and the lists. Refused until the server has answered.
TICKWIRE_API tickwire_result tickwire_client_room(tickwire_client client, tickwire_room_info* room);

typedef struct tickwire_client_stats {
    tickwire_smoothing_stats smoothing;
    uint64_t snapshots;
    /// Those that the server left out because this client had fallen behind.
    uint64_t snapshots_skipped;
    uint64_t keyframes_requested;
    /// How often the server differed from the prediction, or the game `free` refused a move.
    uint64_t corrections;
    uint64_t resumes;
    uint64_t rollbacks;
    uint64_t restarts;
    uint64_t inputs_refused;
    uint64_t bytes_received;
    uint64_t rejoins;
} tickwire_client_stats;

TICKWIRE_API tickwire_result tickwire_client_get_stats(tickwire_client client, tickwire_client_stats* stats);

// ---- The client: playing ----

/// Lends what to draw. Call it once for each drawn frame: inputs are produced here, so a player who is not
/// drawing stands still. The scene is empty until the client has joined.
TICKWIRE_API tickwire_result tickwire_client_sample(tickwire_client client, int64_t now_us,
                                                    tickwire_scene* scene);
/// Replaces all settings.
TICKWIRE_API tickwire_result tickwire_client_set_smoothing(tickwire_client client,
                                                           const tickwire_smoothing* smoothing,
                                                           const tickwire_kind_smoothing* kinds,
                                                           int32_t kind_count);
/// In a game with a view: the point on the ground that a client without an avatar looks from.
TICKWIRE_API tickwire_result tickwire_client_set_camera(tickwire_client client, double x, double y);

/// Sets the input that is sent for every tick from now on.
TICKWIRE_API tickwire_result tickwire_client_set_input(tickwire_client client, tickwire_record input);
/// Makes a bool of the input true for exactly one tick, however short or long the drawn frame is.
TICKWIRE_API tickwire_result tickwire_client_press(tickwire_client client, const char* path);
/// Sends an event, which the game gets once and in order, even across a resume.
TICKWIRE_API tickwire_result tickwire_client_send(tickwire_client client, tickwire_record event);

/// Sends a request as an event is sent, and gives its number, from 1 up. The request then has exactly one
/// outcome. The timeout is typically 10 s, and at most 24 hours.
TICKWIRE_API tickwire_result tickwire_client_request(tickwire_client client, tickwire_record args,
                                                     int64_t timeout_us, int64_t now_us, uint32_t* request);

/// After the last three, the game may or may not have handled the request.
typedef int32_t tickwire_outcome_type;
enum {
    TICKWIRE_OUTCOME_REPLIED = 0,
    TICKWIRE_OUTCOME_FAILED = 1,
    TICKWIRE_OUTCOME_TIMED_OUT = 2,
    TICKWIRE_OUTCOME_CLOSED = 3,
    /// The room was rolled back, restarted or moved before it answered.
    TICKWIRE_OUTCOME_LOST = 4
};

typedef struct tickwire_outcome {
    uint32_t request;
    tickwire_outcome_type type;
    /// Why there is no reply. If the game failed the request, this is its message.
    const char* message;
    /// All zeros if there is no reply.
    tickwire_values reply;
} tickwire_outcome;

/// Lends the outcomes that polling has found since the last call. Until they are taken, they count towards
/// the limit of 256 requests.
TICKWIRE_API tickwire_result tickwire_client_take_outcomes(tickwire_client client,
                                                           const tickwire_outcome** outcomes, int32_t* count);

// ---- The client: news, for listeners ----

typedef int32_t tickwire_news_type;
enum {
    /// An entity is new, or has become visible.
    TICKWIRE_NEWS_ADD = 0,
    TICKWIRE_NEWS_CHANGE = 1,
    /// It has the entity's last values.
    TICKWIRE_NEWS_REMOVE = 2,
    /// The first time, all of the room's properties count as changed.
    TICKWIRE_NEWS_ROOM = 3,
    TICKWIRE_NEWS_EVENT = 4,
    /// Some events will never be delivered. It has no values.
    TICKWIRE_NEWS_EVENTS_LOST = 5
};

typedef struct tickwire_news {
    tickwire_news_type type;
    /// For a removal. An entity that is not destroyed is hidden or out of view, and may come back.
    bool is_destroyed;
    /// For a change, and for the room: bit i is set if the kind's property i has changed.
    uint64_t changed;
    /// The newest that have arrived, with no smoothing or prediction.
    tickwire_values values;
} tickwire_news;

/// Says which news to keep: of entities and the room, and of events. The first news tell of all that exists.
TICKWIRE_API tickwire_result tickwire_client_listen(tickwire_client client, bool state, bool events);
/// Lends what has arrived since the last call: removals, additions, changes, the room, and then events.
TICKWIRE_API tickwire_result tickwire_client_take_news(tickwire_client client, const tickwire_news** news,
                                                       int32_t* count);

// ---- The client: entities that it owns, in the game `free` ----

typedef struct tickwire_upload_options {
    /// A position that has moved this far is sent as soon as `send_interval_us` allows.
    double threshold;
    /// The minimum time between two uploads, and how long a smaller move may wait. Each is up to a second.
    int64_t send_interval_us;
    int64_t max_wait_us;
} tickwire_upload_options;

TICKWIRE_API tickwire_upload_options tickwire_upload_options_defaults(void);

/// An entity that a client has spawned. It is stale once the entity is despawned or the client destroyed.
typedef struct tickwire_owned {
    tickwire_client client;
    uint64_t key;
} tickwire_owned;

/// `values` is of one of the room's kinds of entity. What the server sets, such as the owner, is ignored.
TICKWIRE_API tickwire_result tickwire_client_spawn(tickwire_client client, tickwire_record values,
                                                   const tickwire_upload_options* options, int64_t now_us,
                                                   tickwire_owned* owned);
/// Overwrites `values`, which is the caller's, with those that were last set, or corrected by the server.
TICKWIRE_API tickwire_result tickwire_owned_get(tickwire_owned owned, tickwire_record values);
/// Sets all values. This client's scene shows them at once.
TICKWIRE_API tickwire_result tickwire_owned_set(tickwire_owned owned, tickwire_record values, int64_t now_us);
/// The same, but other clients see a jump, if the server allows it.
TICKWIRE_API tickwire_result tickwire_owned_teleport(tickwire_owned owned, tickwire_record values,
                                                     int64_t now_us);
/// The entity's id in the scene, or 0 until it has been drawn.
TICKWIRE_API tickwire_result tickwire_owned_id(tickwire_owned owned, uint64_t* id);
TICKWIRE_API tickwire_result tickwire_owned_despawn(tickwire_owned owned);

// ---- The client: prediction ----
//
// Callbacks run only inside `tickwire_client_sample`, on its thread. What they are given is lent until they
// return. They must return normally, with no exception and no longjmp. One that returns false has failed: its
// step is discarded, and the scene has a `prediction_error`.

typedef struct tickwire_step_info {
    /// The length of a tick.
    double seconds;
    /// The frame that is being predicted.
    int64_t frame;
    /// True when a frame is run again after a snapshot. Start sounds and animations only when this is false.
    bool is_replay;
} tickwire_step_info;

/// The small world in which a client runs the game's rules. It is valid until the callback returns.
typedef struct tickwire_world {
    uint64_t id;
} tickwire_world;

typedef struct tickwire_player {
    uint32_t id;
    /// `apply_input` may change it.
    uint64_t avatar;
} tickwire_player;

/// The game's rules, for world prediction. Each does what the server's does, and any may be null.
typedef struct tickwire_rules {
    /// Starts afresh, for a new epoch: spawn and draw random numbers as the server's rules did when created.
    bool (*create)(void* context, tickwire_world world);
    bool (*apply_input)(void* context, tickwire_world world, tickwire_player* player,
                        const tickwire_values* input);
    bool (*tick)(void* context, tickwire_world world);
    /// The predicted entities have been replaced or rounded: copy them into the physics engine.
    bool (*load_physics)(void* context, tickwire_world world);
    /// For state that the entities do not hold. Point `saved` at bytes, which are copied after the return.
    bool (*save_physics)(void* context, tickwire_world world, tickwire_blob* saved);
    /// Gets what was saved for the frame that the world has gone back to, before `load_physics`.
    bool (*restore_physics)(void* context, tickwire_world world, const tickwire_blob* saved);
} tickwire_rules;

/// The first value in which a snapshot differs from what was predicted for its frame.
typedef struct tickwire_misprediction {
    int64_t frame;
    /// 0 for the room's properties.
    uint64_t entity;
    /// Empty if only one side has the entity. The other side is then all zeros.
    const char* property;
    tickwire_values predicted;
    tickwire_values actual;
} tickwire_misprediction;

/// Set `step` to predict the avatar, or any of `rules` to predict the world, or neither to predict nothing.
typedef struct tickwire_prediction {
    /// Passed to every callback. It must last until the prediction is replaced, or the client destroyed.
    void* context;
    /// Does to the avatar, whose record is writable, what the server's `apply_input` does.
    bool (*step)(void* context, const tickwire_values* avatar, const tickwire_values* input,
                 const tickwire_step_info* info);
    tickwire_rules rules;
    /// A development aid for `rules`.
    void (*on_misprediction)(void* context, const tickwire_misprediction* misprediction);
    /// How long a correction takes to mostly disappear. Typically 50 to 200 ms, and up to 10 s.
    int64_t ease_us;
    /// For `step`. Turn it off only to demonstrate why reconciliation is needed.
    bool reconcile;
} tickwire_prediction;

TICKWIRE_API tickwire_prediction tickwire_prediction_defaults(void);
/// May be called before joining.
TICKWIRE_API tickwire_result tickwire_client_set_prediction(tickwire_client client,
                                                            const tickwire_prediction* prediction);

// A world's records are writable, and lent until the callback returns. Only changes to the room and to
// entities of predicted kinds last.

typedef struct tickwire_world_info {
    tickwire_step_info step;
    tickwire_values room;
    /// What the room was created with.
    tickwire_options options;
    /// The schema's kinds, for spawning and for events.
    tickwire_kinds entities;
    tickwire_kinds events;
} tickwire_world_info;

TICKWIRE_API tickwire_result tickwire_world_get_info(tickwire_world world, tickwire_world_info* info);
/// The entities of one kind, or all if `kind` is null, in ascending order of id.
TICKWIRE_API tickwire_result tickwire_world_entities(tickwire_world world, const tickwire_kind* kind,
                                                     const tickwire_values** entities, int32_t* count);
/// Gives all zeros if there is no such entity.
TICKWIRE_API tickwire_result tickwire_world_find(tickwire_world world, uint64_t id, tickwire_values* entity);
/// The entity gets the id that the server will give it.
TICKWIRE_API tickwire_result tickwire_world_spawn(tickwire_world world, const tickwire_kind* kind,
                                                  tickwire_values* entity);
TICKWIRE_API tickwire_result tickwire_world_despawn(tickwire_world world, uint64_t id);
/// Sends an event to one player, or to all if `player` is 0. If its kind is predicted, the scene has it at
/// once.
TICKWIRE_API tickwire_result tickwire_world_send(tickwire_world world, uint32_t player,
                                                 tickwire_record event);
/// The number, from 0 to below 1, that the server's rules draw at the same point.
TICKWIRE_API tickwire_result tickwire_world_random(tickwire_world world, double* number);

// ---- The lobby: lists of rooms ----

/// Follows one page of a server's list of rooms. After a first page, it reconnects by itself. To list the
/// rooms just once, leave when the first page has come.
typedef struct tickwire_room_watch {
    uint64_t id;
} tickwire_room_watch;

typedef struct tickwire_room_watch_options {
    /// If empty, every game.
    const char* game;
    /// Required if the server has a secret. Only the rooms that the token gives access to are listed.
    const char* token;
    /// Only the rooms whose metadata has these values.
    tickwire_options filter;
    /// Both empty, or the last room of the previous page. It need not be open any more.
    const char* after_game;
    const char* after_name;
    /// How long a connection may take to bring its first page.
    int64_t timeout_us;
    /// The most rooms in the page, up to 500. With 0, it is 100.
    int32_t limit;
} tickwire_room_watch_options;

TICKWIRE_API tickwire_room_watch_options tickwire_room_watch_options_defaults(void);

TICKWIRE_API tickwire_result tickwire_room_watch_create(const tickwire_room_watch_options* options,
                                                        tickwire_room_watch* watch);
TICKWIRE_API tickwire_result tickwire_room_watch_destroy(tickwire_room_watch watch);
TICKWIRE_API tickwire_connection tickwire_room_watch_connection(tickwire_room_watch watch);
/// The state is closed at once, and the next poll closes the socket.
TICKWIRE_API tickwire_result tickwire_room_watch_leave(tickwire_room_watch watch);

/// An open room, as it was at most a second ago.
typedef struct tickwire_room_listing {
    const char* game;
    const char* name;
    /// In ascending order of name.
    tickwire_options metadata;
    /// Includes players who are still joining, and disconnected players who may resume.
    uint32_t players;
    uint32_t capacity;
    bool locked;
} tickwire_room_listing;

typedef struct tickwire_room_watch_status {
    /// It is joined while the page is being kept up to date.
    tickwire_connection_state state;
    /// Why the state is closed or reconnecting.
    int32_t close_code;
    const char* close_reason;
    /// The latest page, in order of game, then name.
    const tickwire_room_listing* rooms;
    int32_t room_count;
    /// 0 until the first page. It then grows with each new one.
    uint32_t page_version;
} tickwire_room_watch_status;

/// Lends the reason and the page. It is cheap enough to call for each drawn frame.
TICKWIRE_API tickwire_result tickwire_room_watch_get_status(tickwire_room_watch watch,
                                                            tickwire_room_watch_status* status);

// ---- The lobby: waiting for a match ----

/// A wait in one of a game's queues, until a seat has been reserved in a new room. It outlasts lost
/// connections, and gives up after 30 s without news. Prefer a clock that goes on while the device sleeps:
/// a wait that is resumed after more than a minute could earn a second match.
typedef struct tickwire_queue {
    uint64_t id;
} tickwire_queue;

typedef struct tickwire_queue_options {
    const char* game;
    /// If empty, the game's first.
    const char* queue;
    const char* token;
    /// For the game's grouping rule. At most 16, of 1,024 bytes in all.
    tickwire_options options;
    /// Empty and 0 for a lone player. Each player of a party gives the same, and they play in one team.
    const char* party_code;
    int32_t party_size;
} tickwire_queue_options;

TICKWIRE_API tickwire_queue_options tickwire_queue_options_defaults(void);

TICKWIRE_API tickwire_result tickwire_queue_create(const tickwire_queue_options* options,
                                                   tickwire_queue* queue);
/// Tells the server nothing. Leave first, or the ticket may yet be matched.
TICKWIRE_API tickwire_result tickwire_queue_destroy(tickwire_queue queue);
TICKWIRE_API tickwire_connection tickwire_queue_connection(tickwire_queue queue);
/// For the next connection, those after it, and the match.
TICKWIRE_API tickwire_result tickwire_queue_set_token(tickwire_queue queue, const char* token);
/// Cancels the wait. The state is closed at once, and the next poll closes the socket.
TICKWIRE_API tickwire_result tickwire_queue_leave(tickwire_queue queue);

typedef struct tickwire_queue_progress {
    int64_t waited_us;
    /// How far from the ticket's rating the default rule looks by now.
    double gap;
    /// The players in the queue, including this one.
    uint32_t waiting;
    /// How many of the party have yet to come.
    uint32_t missing;
} tickwire_queue_progress;

typedef struct tickwire_queue_status {
    /// It is joined while news is coming. After a match or a leave, it is closed with code 1000.
    tickwire_connection_state state;
    /// Why the state is closed or reconnecting. The reason is lent.
    int32_t close_code;
    const char* close_reason;
    tickwire_queue_progress progress;
    /// 0 until the first progress. It then grows about once a second.
    uint32_t progress_version;
    bool has_match;
} tickwire_queue_status;

TICKWIRE_API tickwire_result tickwire_queue_get_status(tickwire_queue queue, tickwire_queue_status* status);
/// Makes a client's options take the reserved seat: it sets `game`, `room`, `token`, `reservation` and
/// `must_exist`, and lends their text. Refused until there is a match.
TICKWIRE_API tickwire_result tickwire_queue_get_match(tickwire_queue queue, tickwire_client_options* options);

// ---- The interpolator alone ----

/// Turns states that arrive a few times a second, by any transport, into a scene for every drawn frame.
typedef struct tickwire_interpolator {
    uint64_t id;
} tickwire_interpolator;

typedef struct tickwire_interpolator_options {
    tickwire_kinds entities;
    /// May be null.
    const tickwire_kind* room;
    /// Frames per second, and frames per state.
    int32_t tick_rate;
    int32_t send_every;
    tickwire_smoothing smoothing;
    const tickwire_kind_smoothing* kind_smoothing;
    int32_t kind_smoothing_count;
} tickwire_interpolator_options;

TICKWIRE_API tickwire_interpolator_options tickwire_interpolator_options_defaults(void);

TICKWIRE_API tickwire_result tickwire_interpolator_create(const tickwire_interpolator_options* options,
                                                          tickwire_interpolator* interpolator);
TICKWIRE_API tickwire_result tickwire_interpolator_destroy(tickwire_interpolator interpolator);

/// A room after one frame. The values come from each `record`, or if that is zero, from `kind` and `numbers`.
typedef struct tickwire_state {
    int64_t frame;
    /// May be all zeros.
    tickwire_values room;
    /// In any order, each with its `id` and `teleports`.
    const tickwire_values* entities;
    int32_t entity_count;
    /// Only passed on to the statistics, if above zero.
    int64_t round_trip_us;
} tickwire_state;

/// Takes a state that arrived at `now_us`. One that is no newer than the last is ignored.
TICKWIRE_API tickwire_result tickwire_interpolator_push(tickwire_interpolator interpolator,
                                                        const tickwire_state* state, int64_t now_us);
/// Lends what to draw. The scene is empty until the first state.
TICKWIRE_API tickwire_result tickwire_interpolator_sample(tickwire_interpolator interpolator, int64_t now_us,
                                                          tickwire_scene* scene);
/// Replaces all settings, and keeps the states.
TICKWIRE_API tickwire_result tickwire_interpolator_set_smoothing(tickwire_interpolator interpolator,
                                                                 const tickwire_smoothing* smoothing,
                                                                 const tickwire_kind_smoothing* kinds,
                                                                 int32_t kind_count);
/// Begins a new epoch, whose frame numbers may be lower.
TICKWIRE_API tickwire_result tickwire_interpolator_reset(tickwire_interpolator interpolator);
TICKWIRE_API tickwire_result tickwire_interpolator_get_stats(tickwire_interpolator interpolator,
                                                             tickwire_smoothing_stats* stats);

#ifdef __cplusplus
}
#endif

// NOLINTEND(modernize-*, readability-identifier-naming, performance-enum-size)

#endif
