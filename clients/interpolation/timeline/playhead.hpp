#pragma once

#include "clients/interpolation/timeline/arrival_history.hpp"
#include "clients/interpolation/timeline/brake.hpp"
#include "clients/interpolation/timeline/frame_clock.hpp"

#include <tickwire/smoothing.hpp>

namespace tickwire {

/// Whether the method draws behind the newest state. The other methods start from the newest state.
[[nodiscard]] constexpr bool is_delayed(Method method) {
    return method == Method::interpolate || method == Method::spline || method == Method::automatic;
}

/// Decides which moment of the server's timeline to draw.
class Playhead {
public:
    explicit Playhead(Rates rates) : rates_(rates), arrivals_(rates), clock_(rates) {}

    /// Frames must ascend. `steady_intervals` is the `Steadiness` of the entities that this playhead times.
    void handle_arrival(Frame frame, TimePoint now, const Smoothing& smoothing, double steady_intervals);

    /// Call before the arrival that ends a rest. Nothing moves at rest, so the playhead can jump unseen to
    /// make up for the clocks' drift, and to start the coming motion from its beginning.
    void end_rest(RestEnd end, const Smoothing& smoothing);

    /// Valid from the first arrival on. The estimate runs past the newest state when the next state is late,
    /// and jumps forward or back when an arrival is far from where it was expected.
    [[nodiscard]] FrameTime estimate(TimePoint now) const { return clock_.at(now); }

    /// The estimate with the brake applied, if there is a brake.
    [[nodiscard]] FrameTime braked(TimePoint now) const;
    /// Only `automatic` has a brake.
    [[nodiscard]] const std::optional<Brake>& brake() const { return brake_; }

    /// Makes the next arrival count as the first.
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
    /// When the estimate last started or jumped.
    std::optional<TimePoint> started_;
};

}  // namespace tickwire
