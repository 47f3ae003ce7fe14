#include "clients/core/events/event_outbox.hpp"

#include "proto/model/detail.hpp"
#include "proto/model/wire_size.hpp"

#include <tickwire/limits.hpp>

#include <algorithm>

namespace tickwire {
namespace {

std::size_t bytes_of(const wire::Event& event) {
    return max_wire_size(event.values.numbers) + max_wire_size(event.values.blobs);
}

}  // namespace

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
    if (bytes_of(added) > max_event_bytes)
        return Error{is_request ? "a request may take at most 16 KiB" : "an event may take at most 16 KiB"};
    events_.add(std::move(added));
    return std::nullopt;
}

void EventOutbox::write(wire::Update& update) {
    if (events_.has_unsent()) update.events.first = events_.next_number();
    // The events total at most twice `max_event_bytes`, which leaves half of a message for inputs.
    std::size_t bytes = 0;
    while (events_.has_unsent() && update.events.items.size() < limits::events_per_message &&
           bytes < max_event_bytes) {
        bytes += bytes_of(update.events.items.emplace_back(events_.take_unsent()));
    }
    last_sent_ = std::max(last_sent_, events_.next_number() - 1);
}

}  // namespace tickwire
