#pragma once

#include "clients/core/wire/messages.hpp"

#include <optional>
#include <string_view>
#include <vector>

namespace tickwire {

/// What the player is holding and has pressed, from which each tick's input is taken.
class Controls {
public:
    /// Presses of one property that may wait for a tick each. Further ones are ignored.
    static constexpr int max_presses = 4;

    explicit Controls(const Kind& input);

    [[nodiscard]] std::optional<Error> hold(const Record& input);
    [[nodiscard]] std::optional<Error> press(std::string_view property);

    /// The moment that is now on the screen.
    void handle_drawn(FrameTime time) { drawn_ = time; }

    /// Whether the player has done something that no input has carried yet.
    [[nodiscard]] bool has_changed() const { return changed_at_.has_value(); }

    [[nodiscard]] wire::Input take();

private:
    Record held_;
    /// By `Slot::offset`.
    std::vector<int> presses_;
    FrameTime drawn_;
    /// What was on the screen at that change. It is what the player aimed at.
    std::optional<FrameTime> changed_at_;
};

}  // namespace tickwire
