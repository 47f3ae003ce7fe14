#include "services/simulation/world/event_budget.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/mapping/transient.hpp"

#include <tickwire/limits.hpp>

namespace tickwire {

std::optional<Error> EventBudget::spend(const Record& event) {
    Transient<v1::Values> values;
    to_proto(event, *values);
    const std::size_t bytes = values->ByteSizeLong();
    if (count_ == limits::event_backlog || bytes_ + bytes > limits::event_bytes) {
        return Error{"the event '" + event.kind().name() + "' of " + std::to_string(bytes) +
                     " bytes does not fit: one snapshot can carry at most " +
                     std::to_string(limits::event_backlog) + " events, of " +
                     std::to_string(limits::event_bytes) + " bytes in all"};
    }
    ++count_;
    bytes_ += bytes;
    return std::nullopt;
}

}  // namespace tickwire
