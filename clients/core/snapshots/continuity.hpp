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
    /// Welcomes that named another player than the one before.
    std::uint64_t seats_changed = 0;
    /// Between two states.
    Duration longest_pause{};
    /// The most by which a rollback's first frame lay before the newest until then.
    Duration most_rolled_back{};
};

/// Notices where a room's timeline breaks, and tells the first scene that is drawn after the break.
class Continuity {
public:
    explicit Continuity(const RoomInfo& room) : rates_(room.rates), player_(room.player) {}

    void handle_welcome(const wire::Welcome& welcome, bool is_new_epoch);
    void handle_state(Frame frame, TimePoint now);
    void play(Scene& scene);

    [[nodiscard]] const Interruptions& interruptions() const { return interruptions_; }
    /// Since the newest state, or zero if there has been none.
    [[nodiscard]] Duration silence(TimePoint now) const { return now - last_arrival_.value_or(now); }

private:
    /// Of two that no scene comes between, the greater is told.
    enum class Break { none, rollback, restart };

    Rates rates_;
    PlayerId player_;
    Interruptions interruptions_;
    Frame newest_ = 0;
    std::optional<TimePoint> last_arrival_;
    /// Whether there has been a state since the last Welcome.
    bool is_flowing_ = false;
    /// A break is announced by a Welcome, and can be drawn once a state has followed.
    Break announced_ = Break::none;
    Break drawable_ = Break::none;
};

}  // namespace tickwire
