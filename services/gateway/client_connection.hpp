#pragma once

#include "services/gateway/peer.hpp"
#include "services/gateway/snapshots/send_window.hpp"
#include "services/gateway/snapshots/snapshot_coder.hpp"
#include "services/runtime/token_bucket.hpp"
#include "services/tokens/verified_token.hpp"

#include <tickwire/state.hpp>

#include <tickwire/v1/client.pb.h>

#include <string>

namespace tickwire {

class RoomFeed;

/// What the gateway knows of one connected client.
struct ClientConnection {
    enum class Phase { awaiting_join, awaiting_admission, admitted };

    ConnectionId id = 0;
    Peer* peer = nullptr;
    Phase phase = Phase::awaiting_join;
    /// When the phase began, or the last snapshot was sent. The time limits count from here.
    TimePoint last_progress{};

    // Set by the Join.
    v1::Join join;
    Claims claims;
    RoomFeed* feed = nullptr;
    /// The resume token of the seat that this gateway vouches for. Empty until the room accepts a resume that
    /// the client asked for.
    std::string token;

    // Set by the first Welcome.
    std::uint32_t welcomes = 0;
    PlayerId player = 0;
    bool needs_keyframe = true;
    TokenBucket keyframe_requests;
    Viewer viewer;
    SendWindow window;
    /// The room's events up to this number have been sent, or are in `missed_events`.
    std::uint64_t last_event = 0;
    /// Events from before a resume, to be sent with the next snapshot.
    std::string missed_events;
};

}  // namespace tickwire
