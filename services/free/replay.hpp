#pragma once

#include <tickwire/record.hpp>

#include <deque>
#include <optional>

namespace tickwire::free_game {

/// Plays one slot's uploads a little behind their owner, so that each tick finds a move under way however
/// seldom and unevenly they arrive. Times are in seconds: `now` on the server's clock, the rest on the
/// owner's.
class Replay {
public:
    /// Past this, the oldest is reached at once.
    static constexpr std::size_t max_waiting = 128;

    /// An entity's values, or nothing once it has been despawned.
    using Pose = std::optional<Record>;

    struct Move {
        double began = 0;
        double ended = 0;
        Pose pose;
    };

    /// `show` is the moment that the owner suggests for now. Moves come in order, and do not overlap.
    void add(Move move, double show, double now);

    /// Forgets what waits, and is at the pose in the next `advance`.
    void cut_to(Pose pose);

    /// Whether `advance` has nothing new to give.
    [[nodiscard]] bool is_at_rest() const { return waiting_.empty() && is_shown_; }
    [[nodiscard]] bool has_moves() const { return !waiting_.empty(); }

    [[nodiscard]] Pose advance(double now, double tick_seconds);

private:
    void steer(double now, double tick_seconds);
    void reach_next();

    Pose reached_;
    bool is_shown_ = true;
    std::deque<Move> waiting_;
    /// The moment that is shown, less the server's time.
    double offset_ = 0;
    /// What is yet to be added to the offset.
    double drift_ = 0;
};

/// Whether both are of one entity, and not of two that held the slot in turn.
[[nodiscard]] bool is_same_entity(const Record& a, const Record& b);

}  // namespace tickwire::free_game
