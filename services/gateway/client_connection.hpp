#pragma once

#include "services/bus/activity.hpp"
#include "services/gateway/input_unpacker.hpp"
#include "services/gateway/peer.hpp"
#include "services/gateway/snapshots/send_window.hpp"
#include "services/gateway/snapshots/viewer.hpp"
#include "services/runtime/rate_meter.hpp"
#include "services/runtime/token_bucket.hpp"
#include "services/tokens/verified_token.hpp"

#include <tickwire/state.hpp>

#include <tickwire/v1/client.pb.h>

#include <string>

namespace tickwire {

class RoomFeed;

/// What the gateway knows of one connected client.
struct ClientConnection {
    enum class Phase { awaiting_join, awaiting_key, awaiting_admission, admitted };

    ConnectionId id = 0;
    Peer* peer = nullptr;
    Phase phase = Phase::awaiting_join;
    /// When the phase began, or the client was last known to be up to date. The time limits count from here.
    TimePoint last_progress{};
    RateMeter sent_bytes;
    RateMeter received_bytes;

    // Set by the Join.
    v1::Join join;
    Claims claims;
    /// `join.room` is a code that the gateway has generated.
    bool has_made_up_room = false;
    /// As in the last Dismissal.
    bool is_refusal_final = false;
    /// Null while a quick join waits for a seat.
    RoomFeed* feed = nullptr;
    /// The resume token of the seat that this gateway vouches for. Empty until the room accepts a resume that
    /// the client asked for.
    std::string token;

    // Set by the first Welcome.
    std::uint32_t welcomes = 0;
    PlayerId player = 0;
    bool needs_keyframe = true;
    TokenBucket keyframe_requests;
    InputUnpacker inputs;
    Viewer viewer;
    /// The row of the last packed snapshot.
    DeltaRow sent_row;
    SendWindow window;
    Activity activity;
    /// Of the last message, and of the last snapshot.
    TimePoint last_sent{};
    std::uint64_t last_input = 0;
    /// The client's events up to this number in the room's log have been sent, or are in `missed_events`.
    std::uint64_t event_cursor = 0;
    /// The client's own number for the last of them.
    std::uint64_t last_event = 0;
    /// Events from before a resume, to be sent with the next snapshot.
    std::string missed_events;
};

}  // namespace tickwire
