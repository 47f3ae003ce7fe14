#pragma once

#include <tickwire/record.hpp>
#include <tickwire/time.hpp>

#include <cstdint>
#include <deque>
#include <optional>

namespace tickwire {

/// Holds one player's inputs and releases one a tick, so that no client can move faster than real time.
///
/// A tick that finds no input moves nobody and earns a credit, which later pays for a second step in one
/// tick. So a burst after a stall drains, and the steps still never outnumber the ticks.
class InputQueue {
public:
    struct Input {
        Record values;
        /// What the player was looking at, if the client said.
        std::optional<FrameTime> seen;
    };

    /// What one tick does for the player.
    struct Turn {
        /// How many inputs to `pop` and apply.
        int inputs = 0;
        /// The player has been quiet for long, and is stepped with neutral input instead.
        bool is_idle = false;
    };

    explicit InputQueue(Rates rates);
    /// For a room that has moved. The move's pause is credited, for the burst of inputs that follows it.
    InputQueue(Rates rates, std::uint64_t last_consumed);

    /// Ignores a number that is not new. Returns how many of the oldest inputs were dropped because more
    /// waited than could ever be caught up on.
    std::size_t push(std::uint64_t number, Input input);

    [[nodiscard]] Turn tick();
    [[nodiscard]] Input pop();

    /// The fewest inputs that any tick has left waiting since the last call.
    [[nodiscard]] std::size_t take_least_spare();

    [[nodiscard]] std::size_t depth() const { return waiting_.size(); }
    /// The number of the newest input that was applied or dropped.
    [[nodiscard]] std::uint64_t last_consumed() const { return last_consumed_; }

private:
    [[nodiscard]] Turn plan_turn();

    struct Numbered {
        std::uint64_t number = 0;
        Input input;
    };

    // In ticks.
    std::size_t max_credit_;
    std::size_t max_slack_;
    std::size_t patience_;

    std::deque<Numbered> waiting_;
    std::uint64_t last_consumed_ = 0;
    std::size_t credit_ = 0;
    std::size_t ticks_with_surplus_ = 0;
    std::size_t steady_ticks_ = 0;
    std::optional<std::size_t> least_spare_;
};

}  // namespace tickwire
