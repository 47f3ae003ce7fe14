#include "services/simulation/room/fixed_step.hpp"

#include <algorithm>

namespace tickwire {

FixedStep::FixedStep(Rates rates, TimePoint now, Frame frame)
    : rates_(rates), origin_(rates.whole_frames_in(now.time_since_epoch()) - frame), next_(frame + 1) {}

FixedStep::Due FixedStep::advance(TimePoint now) {
    const Frame last = std::max(rates_.whole_frames_in(now.time_since_epoch()) - origin_, next_ - 1);
    const Frame first = std::max(next_, last + 1 - max_catch_up);
    const Due due{.first = first, .last = last, .dropped = first - next_};
    next_ = last + 1;
    return due;
}

Frame FixedStep::skip(TimePoint now, Frame limit) {
    next_ = std::max(next_, std::min(rates_.whole_frames_in(now.time_since_epoch()) - origin_, limit) + 1);
    return frame();
}

}  // namespace tickwire
