using System;

// The library fills these in.
#pragma warning disable 649

// The structs of tickwire.h, under the same names, by which a test compares the layouts.
namespace Tickwire.Native
{
    internal unsafe struct tickwire_property
    {
        public byte* name;
        public PropertyType type;
        public int max_length;
        public double precision, min, max;
        public tickwire_property* fields;
        public byte** values;
        public int field_count, value_count;
        public Bool stepped;
        public int offset;
        public byte* path;
        public tickwire_kind* item_kind;
    }

    internal unsafe struct tickwire_kind
    {
        public byte* name;
        public tickwire_property* properties;
        public int property_count, number_count, blob_count;
        public Bool is_predicted;
    }

    internal unsafe struct tickwire_kinds
    {
        public tickwire_kind** items;
        public int count;
    }

    internal unsafe struct tickwire_blob
    {
        public byte* data;
        public int size;
    }

    internal unsafe struct tickwire_values
    {
        public ulong record;
        public tickwire_kind* kind;
        public double* numbers;
        public tickwire_blob* blobs;
        public ulong id;
        public uint teleports;
    }

    internal unsafe struct tickwire_scene
    {
        public long frame;
        public double fraction;
        public tickwire_values room;
        public tickwire_values* entities;
        public ulong* spawned;
        public tickwire_values* despawned, left_view, events;
        public byte* prediction_error;
        public int entity_count, spawned_count, despawned_count, left_view_count, event_count;
        public Bool resynced, rolled_back, restarted, events_lost;
    }

    internal unsafe struct tickwire_smoothing
    {
        public Method method;
        public long delay_us;
        public double min_diff, max_diff, wait_diff, catch_up_diff, catch_up_rate, max_slew;
        public long jitter_margin_us;
        public double rate, hurry_rate;
        public int hurry_above, queue_limit;
        public double close_enough;
        public long max_guess_us, ease_us, blend_us, turn_blend_us;
        public byte* speed_property, heading_property;
        public Bool z_up;
        public long window_us;
        public double quantile, max_wait;
        public long lead_us;
        public double adapt_slew;
        public long snap_us;
    }

    internal unsafe struct tickwire_kind_smoothing
    {
        public byte* kind;
        public tickwire_smoothing smoothing;
    }

    internal struct tickwire_smoothing_stats
    {
        public long delay_us, jitter_us, round_trip_us, guessing_us;
        public int buffer_depth;
        public Bool stale;
    }

    internal unsafe struct tickwire_option
    {
        public byte* name, value;
    }

    internal unsafe struct tickwire_options
    {
        public tickwire_option* items;
        public int count;
    }

    internal unsafe struct tickwire_network
    {
        public long latency_us, jitter_us, stall_us, stall_every_us;
        public byte* trace;
        public ulong seed;
    }

    internal unsafe struct tickwire_client_options
    {
        public byte* game, room, token, seat, reservation;
        public tickwire_options join_options, create_options, filter;
        public long reconnect_for_us, batch_interval_us;
        public tickwire_network network;
        public tickwire_smoothing smoothing;
        public tickwire_kind_smoothing* kind_smoothing;
        public int kind_smoothing_count;
        public Bool spectator, rejoin, create, unlisted, open_to_quick_join, must_exist;
    }

    internal struct tickwire_connection
    {
        public ulong id;
    }

    internal struct tickwire_command
    {
        public CommandType type;
        public int close_code;
        public tickwire_blob data;
        public long deadline_us;
    }

    internal unsafe struct tickwire_client_status
    {
        public ConnectionState state;
        public int close_code;
        public byte* close_reason;
        public ulong avatar;
        public uint room_version;
        public Bool is_finished, were_events_handled;
    }

    internal unsafe struct tickwire_room_info
    {
        public byte* name;
        public uint player;
        public int tick_rate, send_every;
        public tickwire_kind* room, input;
        public tickwire_kinds entities, events, requests, replies;
    }

    internal struct tickwire_client_stats
    {
        public tickwire_smoothing_stats smoothing;
        public ulong snapshots, snapshots_skipped, keyframes_requested, corrections, resumes, rollbacks, restarts;
        public ulong inputs_refused, bytes_received, rejoins;
    }

    internal unsafe struct tickwire_outcome
    {
        public uint request;
        public OutcomeType type;
        public byte* message;
        public tickwire_values reply;
    }

    internal struct tickwire_news
    {
        public NewsType type;
        public Bool is_destroyed;
        public ulong changed;
        public tickwire_values values;
    }

    internal struct tickwire_upload_options
    {
        public double threshold;
        public long send_interval_us, max_wait_us;
    }

    internal struct tickwire_owned
    {
        public ulong client, key;
    }

    internal struct tickwire_step_info
    {
        public double seconds;
        public long frame;
        public Bool is_replay;
    }

    internal struct tickwire_player
    {
        public uint id;
        public ulong avatar;
    }

    internal struct tickwire_rules
    {
        public IntPtr create, apply_input, tick, load_physics, save_physics, restore_physics;
    }

    internal unsafe struct tickwire_misprediction
    {
        public long frame;
        public ulong entity;
        public byte* property;
        public tickwire_values predicted, actual;
    }

    internal unsafe struct tickwire_prediction
    {
        public void* context;
        public IntPtr step;
        public tickwire_rules rules;
        public IntPtr on_misprediction;
        public long ease_us;
        public Bool reconcile;
    }

    internal struct tickwire_world_info
    {
        public tickwire_step_info step;
        public tickwire_values room;
        public tickwire_options options;
        public tickwire_kinds entities, events;
    }

    internal unsafe struct tickwire_room_watch_options
    {
        public byte* game, token;
        public tickwire_options filter;
        public byte* after_game, after_name;
        public long timeout_us;
        public int limit;
    }

    internal unsafe struct tickwire_room_listing
    {
        public byte* game, name;
        public tickwire_options metadata;
        public uint players, capacity;
        public Bool locked;
    }

    internal unsafe struct tickwire_room_watch_status
    {
        public ConnectionState state;
        public int close_code;
        public byte* close_reason;
        public tickwire_room_listing* rooms;
        public int room_count;
        public uint page_version;
    }

    internal unsafe struct tickwire_queue_options
    {
        public byte* game, queue, token;
        public tickwire_options options;
        public byte* party_code;
        public int party_size;
    }

    internal struct tickwire_queue_progress
    {
        public long waited_us;
        public double gap;
        public uint waiting, missing;
    }

    internal unsafe struct tickwire_queue_status
    {
        public ConnectionState state;
        public int close_code;
        public byte* close_reason;
        public tickwire_queue_progress progress;
        public uint progress_version;
        public Bool has_match;
    }

    internal unsafe struct tickwire_interpolator_options
    {
        public tickwire_kinds entities;
        public tickwire_kind* room;
        public int tick_rate, send_every;
        public tickwire_smoothing smoothing;
        public tickwire_kind_smoothing* kind_smoothing;
        public int kind_smoothing_count;
    }

    internal unsafe struct tickwire_state
    {
        public long frame;
        public tickwire_values room;
        public tickwire_values* entities;
        public int entity_count;
        public long round_trip_us;
    }
}
