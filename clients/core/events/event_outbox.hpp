#pragma once

#include "clients/core/connection/unconfirmed.hpp"
#include "clients/core/wire/messages.hpp"

#include <optional>

namespace tickwire {

/// Keeps the player's events until the server confirms that the game has handled them.
class EventOutbox {
public:
    static constexpr std::size_t max_event_bytes = std::size_t{16} * 1024;

    [[nodiscard]] std::optional<Error> add(const Record& event, const Schema& schema);
    void confirm(std::uint64_t number) { events_.confirm(number); }

    [[nodiscard]] std::size_t size() const { return events_.items().size(); }
    [[nodiscard]] bool has_unsent() const { return events_.has_unsent(); }
    void write(wire::Update& update);
    void resend() { events_.resend(); }

private:
    Unconfirmed<wire::Event> events_;
};

}  // namespace tickwire
