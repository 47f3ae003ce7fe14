#pragma once

#include "services/gateway/peer.hpp"
#include "services/gateway/send_window.hpp"

namespace tickwire {

class RoomFeed;

/// What the gateway knows of one connected client.
struct Visitor {
    enum class Phase { awaiting_join, awaiting_admission, admitted };

    ConnectionId id = 0;
    Peer* peer = nullptr;
    Phase phase = Phase::awaiting_join;
    /// When the phase began, or the last snapshot was sent. The time limits count from here.
    TimePoint last_progress{};

    // From the Join onward.
    RoomFeed* feed = nullptr;
    bool is_spectator = false;
    bool wants_plain_states = false;
    TimePoint next_knock{};

    // From the first Welcome onward.
    bool was_welcomed = false;
    bool needs_keyframe = true;
    SendWindow window;
};

}  // namespace tickwire
