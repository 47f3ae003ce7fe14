#pragma once

#include "clients/interpolation/methods/draw_context.hpp"
#include "clients/interpolation/timeline/playhead.hpp"
#include "clients/interpolation/timeline/state_buffer.hpp"

namespace tickwire {

/// One set of settings with its own timeline: the room's, or those of one kind.
class Lane {
public:
    Lane(Rates rates, Smoothing smoothing);

    [[nodiscard]] Method method() const { return smoothing_.method; }

    void handle_arrival(Frame frame, TimePoint now, const Steadiness& steadiness);

    /// What it would draw at `now`. The buffer must not be empty, and the result must not outlive the lane.
    [[nodiscard]] Moment peek(const StateBuffer& states, TimePoint now) const;

    /// Likewise, and no later moment of the epoch has an earlier time. When the estimate is set back, the
    /// picture waits for it, so that nothing happens twice.
    Moment advance(const StateBuffer& states, TimePoint now);

    /// How many frames past the newest state it keeps moving. Zero if it does not guess.
    [[nodiscard]] double horizon() const;

    /// How many of the oldest states it can do without from `now` on.
    [[nodiscard]] std::size_t spent_states(const StateBuffer& states, TimePoint now) const;

    void retune(const Smoothing& smoothing);
    void reset();

private:
    Rates rates_;
    Smoothing smoothing_;
    Playhead playhead_;
    TimePoint last_arrival_;
    FrameTime drawn_time_;
};

}  // namespace tickwire
