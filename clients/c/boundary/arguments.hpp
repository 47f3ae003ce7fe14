#pragma once

#include "clients/c/boundary/errors.hpp"

#include <tickwire/time.hpp>

#include <algorithm>
#include <span>
#include <string_view>

// Checks of what a caller passes. Each fails with TICKWIRE_ERROR_ARGUMENT, and its message has the `name`.

namespace tickwire::capi {

[[noreturn]] void refuse_null(const char* name);
void require_within(std::int64_t number, std::int64_t lowest, std::int64_t highest, const char* name);

template <class T>
[[nodiscard]] T& required(T* pointer, const char* name) {
    if (pointer == nullptr) refuse_null(name);
    return *pointer;
}

/// The pointer may be null if there are no items.
template <class T>
[[nodiscard]] std::span<T> array_of(T* items, std::int32_t count, std::size_t most, const char* name) {
    if (count < 0 || static_cast<std::size_t>(count) > most)
        require_within(count, 0, static_cast<std::int64_t>(most),
                       ("the length of " + std::string{name}).c_str());
    if (count > 0 && items == nullptr) refuse_null(name);
    return {items, static_cast<std::size_t>(count)};
}

[[nodiscard]] inline std::string_view required_text(const char* text, const char* name) {
    return &required(text, name);
}

[[nodiscard]] inline std::string text_or_empty(const char* text) {
    return text == nullptr ? "" : text;
}

/// A size of -1 means that the text ends with a zero.
[[nodiscard]] std::string_view sized_text(const char* text, std::int32_t size, const char* name);

[[nodiscard]] TimePoint time_of(std::int64_t now_us);
/// From zero to `longest`.
[[nodiscard]] Duration duration_of(std::int64_t microseconds, Duration longest, const char* name);

/// Keeps time from running backwards, as it may seem to when two threads read the clock and then take turns.
class MonotonicTime {
public:
    [[nodiscard]] TimePoint operator()(std::int64_t now_us) {
        return last_ = std::max(last_, time_of(now_us));
    }

private:
    TimePoint last_{};
};

/// Every size that the library gives out is bounded far below 2^31.
[[nodiscard]] std::int32_t count_of(const auto& items) {
    return static_cast<std::int32_t>(std::size(items));
}

}  // namespace tickwire::capi
