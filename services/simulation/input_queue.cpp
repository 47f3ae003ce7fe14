#include "services/simulation/input_queue.hpp"

#include <algorithm>
#include <tuple>
#include <utility>

namespace tickwire {
namespace {

using namespace std::chrono_literals;

constexpr Duration max_credit = 500ms;
/// How much input may wait to absorb jitter.
constexpr Duration max_slack = 250ms;
/// Inputs that have been surplus for this long are lag, not slack. Draining them sooner would empty the
/// queue between the clumps of a jittery link, and others would see the player stop and rush.
constexpr Duration patience = 400ms;

std::size_t ticks_in(Duration duration, Rates rates) {
    return static_cast<std::size_t>(std::max<Frame>(rates.whole_frames_in(duration), 2));
}

}  // namespace

InputQueue::InputQueue(Rates rates)
    : max_credit_(ticks_in(max_credit, rates)),
      max_slack_(ticks_in(max_slack, rates)),
      patience_(ticks_in(patience, rates)) {}

std::size_t InputQueue::push(std::uint64_t number, Record input) {
    if (number <= (waiting_.empty() ? last_settled_ : waiting_.back().number)) return 0;
    waiting_.push_back({number, std::move(input)});
    std::size_t dropped = 0;
    for (; depth() > credit_ + max_slack_; ++dropped) std::ignore = pop();
    return dropped;
}

InputQueue::Turn InputQueue::tick() {
    const bool has_surplus = depth() > 2;
    ticks_with_surplus_ = has_surplus ? ticks_with_surplus_ + 1 : 0;
    if (waiting_.empty()) {
        if (credit_ == max_credit_) return {.is_idle = true};
        ++credit_;
        return {};
    }
    const bool is_lagging = has_surplus && (depth() >= max_slack_ || ticks_with_surplus_ >= patience_);
    if (!is_lagging || credit_ == 0) return {.inputs = 1};
    --credit_;
    return {.inputs = 2};
}

Record InputQueue::pop() {
    Numbered oldest = std::move(waiting_.front());
    waiting_.pop_front();
    last_settled_ = oldest.number;
    return std::move(oldest.input);
}

}  // namespace tickwire
