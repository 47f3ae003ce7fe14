#include "clients/core/events/event_outbox.hpp"

#include "clients/core/wire/client_limits.hpp"
#include "proto/model/detail.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>

namespace tickwire {

std::optional<Error> EventOutbox::add(const Record& event, const Schema& schema) {
    const auto kind = index_of(event.kind(), schema.events);
    if (!kind) return Error{"the schema has no kind of event like '" + event.kind().name() + "'"};
    return add(event, *kind, false);
}

std::optional<Error> EventOutbox::add(const Record& values, std::size_t kind, bool is_request) {
    if (auto error = check(values)) return error;
    if (size() == limits::unconfirmed_events) return Error{"256 events are waiting for the server already"};

    wire::Event added{
        .kind = static_cast<std::uint32_t>(kind), .values = quantize(values), .is_request = is_request};
    if (auto error = check_client_limits(values.kind(), added.values, is_request ? "a request" : "an event"))
        return error;
    events_.add(std::move(added));
    return std::nullopt;
}

void EventOutbox::write(wire::Update& update) {
    if (events_.has_unsent()) update.events.first = events_.next_number();
    // The events total at most twice `max_sent_bytes`, which leaves half of a message for inputs.
    std::size_t bytes = 0;
    while (events_.has_unsent() && update.events.items.size() < limits::events_per_message &&
           bytes < max_sent_bytes) {
        bytes += sent_bytes(update.events.items.emplace_back(events_.take_unsent()).values);
    }
    last_sent_ = std::max(last_sent_, events_.next_number() - 1);
}

}  // namespace tickwire
