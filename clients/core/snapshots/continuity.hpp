#pragma once

#include "clients/core/wire/messages.hpp"

#include <tickwire/scene.hpp>

#include <optional>

namespace tickwire {

/// What has interrupted a client's time in a room.
struct Interruptions {
    std::uint64_t snapshots_skipped = 0;
    std::uint64_t rollbacks = 0;
    std::uint64_t restarts = 0;
    /// How often a Welcome gave the client a different player id.
    std::uint64_t seats_changed = 0;
    /// The longest time between two states, other than at rest.
    Duration longest_pause{};
    /// The most game time that one rollback undid.
    Duration most_rolled_back{};
};

/// Detects rollbacks, restarts and gaps in a room's timeline. Flags a rollback or restart in the first scene
/// drawn after it.
class Continuity {
public:
    explicit Continuity(const RoomInfo& room) : rates_(room.rates), player_(room.player) {}

    void handle_welcome(const wire::Welcome& welcome, bool is_new_epoch);
    void handle_state(Frame frame, bool is_at_rest, TimePoint now);
    void deliver_to(Scene& scene);

    [[nodiscard]] const Interruptions& interruptions() const { return interruptions_; }
    /// The time since the newest state arrived, or zero if none has or none is due.
    [[nodiscard]] Duration silence(TimePoint now) const { return now - last_arrival_.value_or(now); }

private:
    /// If two breaks happen between scenes, the later enumerator is reported.
    enum class Break { none, rollback, restart };

    Rates rates_;
    PlayerId player_;
    Interruptions interruptions_;
    Frame newest_ = 0;
    /// Empty at rest.
    std::optional<TimePoint> last_arrival_;
    bool has_state_since_welcome_ = false;
    /// A break is announced by a Welcome, and can be drawn once a state has followed.
    Break announced_ = Break::none;
    Break drawable_ = Break::none;
};

}  // namespace tickwire
