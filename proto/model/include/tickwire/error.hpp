#pragma once

#include <stdexcept>
#include <string>

namespace tickwire {

/// An expected failure, such as bad input. The message names the cause and can be shown to a person.
struct Error {
    std::string message;
};

/// Reports a mistake in the calling code: throws std::logic_error, or traps where there are no exceptions.
[[noreturn]] inline void misuse([[maybe_unused]] const std::string& message) {
#ifdef __cpp_exceptions
    throw std::logic_error(message);
#else
    __builtin_trap();
#endif
}

}  // namespace tickwire
