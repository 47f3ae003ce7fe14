#pragma once

#include <tickwire/tickwire.h>
#include <tickwire/error.hpp>

#include <optional>
#include <string>

// Inside the library a failure is an exception. Each exported function turns it into a result, with `guard`.

namespace tickwire::capi {

[[noreturn]] void fail(tickwire_result result, const std::string& message);

inline void fail_if(tickwire_result result, const std::optional<Error>& error) {
    if (error) fail(result, error->message);
}

/// For a catch block. Keeps the message for `tickwire_last_error`.
[[nodiscard]] tickwire_result report_exception() noexcept;

[[nodiscard]] tickwire_result guard(const auto& body) noexcept {
    try {
        body();
        return TICKWIRE_OK;
    } catch (...) {
        return report_exception();
    }
}

}  // namespace tickwire::capi
