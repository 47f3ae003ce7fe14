#pragma once

#include <stdexcept>
#include <string>
#include <string_view>

// Every reader in this folder is safe on any bytes. For a checkpoint that it cannot use, it throws
// std::runtime_error with the cause.

namespace tickwire {

[[noreturn]] inline void throw_damaged(std::string_view damage) {
    throw std::runtime_error("it is damaged: " + std::string{damage});
}

inline void require_intact(bool condition, std::string_view damage) {
    if (!condition) throw_damaged(damage);
}

}  // namespace tickwire
