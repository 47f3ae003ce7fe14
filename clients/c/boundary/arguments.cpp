#include "clients/c/boundary/arguments.hpp"

namespace tickwire::capi {

void refuse_null(const char* name) {
    fail(TICKWIRE_ERROR_ARGUMENT, std::string{name} + " is null");
}

void require_within(std::int64_t number, std::int64_t lowest, std::int64_t highest, const char* name) {
    if (number >= lowest && number <= highest) return;
    fail(TICKWIRE_ERROR_ARGUMENT, std::string{name} + " is " + std::to_string(number) +
                                      ", and must be from " + std::to_string(lowest) + " to " +
                                      std::to_string(highest));
}

std::string_view sized_text(const char* text, std::int32_t size, const char* name) {
    if (size == -1) return required_text(text, name);
    const std::span bytes = array_of(text, size, INT32_MAX, name);
    return {bytes.data(), bytes.size()};
}

TimePoint time_of(std::int64_t now_us) {
    // The cores multiply a span of time by a tick rate of up to 1000.
    require_within(now_us, 0, std::int64_t{1} << 52, "now_us");
    return TimePoint{Duration{now_us}};
}

Duration duration_of(std::int64_t microseconds, Duration longest, const char* name) {
    require_within(microseconds, 0, longest.count(), name);
    return Duration{microseconds};
}

}  // namespace tickwire::capi
