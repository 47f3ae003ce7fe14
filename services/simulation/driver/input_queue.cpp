#include "services/simulation/driver/input_queue.hpp"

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

/// Credit that no burst has come to claim lapses, one for this many ticks. Left full, it would turn every
/// late input into a neutral step that the client has not predicted.
constexpr std::size_t forgiving_ticks = 8;

std::size_t ticks_in(Duration duration, Rates rates) {
    return static_cast<std::size_t>(std::max<Frame>(rates.whole_frames_in(duration), 2));
}

}  // namespace

InputQueue::InputQueue(Rates rates)
    : max_credit_(ticks_in(max_credit, rates)),
      max_slack_(ticks_in(max_slack, rates)),
      patience_(ticks_in(patience, rates)) {}

InputQueue::InputQueue(Rates rates, std::uint64_t last_consumed) : InputQueue(rates) {
    last_consumed_ = last_consumed;
    credit_ = max_credit_ / 2;
}

std::size_t InputQueue::push(std::uint64_t number, Input input) {
    if (number <= (waiting_.empty() ? last_consumed_ : waiting_.back().number)) return 0;
    waiting_.push_back({number, std::move(input)});
    std::size_t dropped = 0;
    for (; depth() > credit_ + max_slack_; ++dropped) std::ignore = pop();
    return dropped;
}

InputQueue::Turn InputQueue::tick() {
    const Turn turn = plan_turn();
    const std::size_t spare = depth() - static_cast<std::size_t>(turn.inputs);
    least_spare_ = std::min(least_spare_.value_or(spare), spare);
    return turn;
}

std::size_t InputQueue::take_least_spare() {
    return std::exchange(least_spare_, std::nullopt).value_or(0);
}

InputQueue::Turn InputQueue::plan_turn() {
    const bool has_surplus = depth() > 2;
    ticks_with_surplus_ = has_surplus ? ticks_with_surplus_ + 1 : 0;
    if (waiting_.empty()) {
        if (credit_ == max_credit_) return {.is_idle = true};
        ++credit_;
        return {};
    }
    if (!has_surplus && credit_ > 0 && ++steady_ticks_ % forgiving_ticks == 0) --credit_;
    const bool is_lagging = has_surplus && (depth() >= max_slack_ || ticks_with_surplus_ >= patience_);
    if (!is_lagging || credit_ == 0) return {.inputs = 1};
    --credit_;
    return {.inputs = 2};
}

InputQueue::Input InputQueue::pop() {
    Numbered oldest = std::move(waiting_.front());
    waiting_.pop_front();
    last_consumed_ = oldest.number;
    return std::move(oldest.input);
}

}  // namespace tickwire
