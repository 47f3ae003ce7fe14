#pragma once

#include <tickwire/world.hpp>

#include <deque>
#include <vector>

namespace tickwire {

/// The entities of a room's latest snapshots. Only snapshots are kept, because they are what clients draw
/// from.
class History {
public:
    explicit History(double max_rewind_frames) : max_rewind_frames_(max_rewind_frames) {}

    /// Frames must ascend.
    void record(Frame frame, const World::Entities& entities);

    /// The entities at a moment, which is clamped to between `max_rewind_frames` ago and the present.
    [[nodiscard]] std::vector<Entity> at(FrameTime moment, Frame present,
                                         const World::Entities& entities) const;

private:
    double max_rewind_frames_;
    std::deque<State> states_;
};

}  // namespace tickwire
