#pragma once

#include "clients/core/messages.hpp"

#include <optional>
#include <vector>

namespace tickwire {

/// Takes one input per server tick, whatever the display's rate, and gathers them into messages.
class InputSender {
public:
    static constexpr Duration message_interval = Duration{std::chrono::seconds{1}} / 30;
    /// After a longer pause in drawing, the rest of the time is not made up for.
    static constexpr Duration max_catch_up = std::chrono::milliseconds{250};

    explicit InputSender(Rates rates) : rates_(rates) {}

    /// Repeats the held input for each tick that has passed.
    void advance(const Record& held, TimePoint now);

    /// When the waiting inputs should leave, if there are any.
    [[nodiscard]] std::optional<TimePoint> deadline() const;
    void take(wire::Update& update, TimePoint now);

private:
    Rates rates_;
    std::optional<TimePoint> last_advance_;
    /// The part of a tick that has passed since the last input.
    double phase_ = 0;
    std::vector<wire::Input> waiting_;
    std::uint64_t next_number_ = 1;
    TimePoint next_message_{};
};

}  // namespace tickwire
