#pragma once

#include "clients/interpolation/timeline/arrival_history.hpp"
#include "clients/interpolation/timeline/brake.hpp"
#include "clients/interpolation/timeline/frame_clock.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

/// Whether the method draws a delayed timeline. The others start from the newest state.
[[nodiscard]] constexpr bool is_delayed(Method method) {
    return method == Method::interpolate || method == Method::spline || method == Method::automatic;
}

/// Decides which moment of the server's timeline to draw.
class Playhead {
public:
    explicit Playhead(Rates rates) : rates_(rates), arrivals_(rates), clock_(rates) {}

    /// Frames must ascend. `steady_intervals` is from the `Steadiness` of the entities that it times.
    void handle_arrival(Frame frame, TimePoint now, const Smoothing& smoothing, double steady_intervals);

    /// Meaningful from the first arrival on. It runs past the newest state when the next is late, and jumps
    /// either way when an arrival is far from where it was expected.
    [[nodiscard]] FrameTime estimate(TimePoint now) const { return clock_.at(now); }

    /// The estimate, held back under `automatic` as it runs further past the newest state.
    [[nodiscard]] FrameTime braked(TimePoint now) const;
    /// Set under `automatic`.
    [[nodiscard]] const std::optional<Brake>& brake() const { return brake_; }

    /// Forgets the timeline, so that the next arrival is the first.
    void reset() { started_.reset(); }

private:
    void keep_delay(Frame frame, TimePoint now, const Smoothing& smoothing);
    void adapt_delay(Frame frame, TimePoint now, const Smoothing& smoothing);
    void settle(double frames, Duration span, double max_slew, TimePoint now);

    Rates rates_;
    ArrivalHistory arrivals_;
    FrameClock clock_;
    Frame newest_ = 0;
    std::optional<Brake> brake_;
    /// When the estimate last started afresh.
    std::optional<TimePoint> started_;
};

}  // namespace tickwire
