// What every module needs.

#include "clients/web/wasm/exports.hpp"

#include <__verbose_abort>

namespace tickwire::web {

TICKWIRE_EXPORT(reserve_input)(std::size_t cells) {
    return input.reserve(cells);
}

}  // namespace tickwire::web

// The standard library prints before it aborts, which would link stdio and make the module import WASI.
// These take the place of its own definitions.
// NOLINTBEGIN: the names and signatures are the library's.
void std::__libcpp_verbose_abort(const char* /*format*/, ...) {
    __builtin_trap();
}

extern "C" [[noreturn]] void abort_message(const char* /*format*/, ...) {
    __builtin_trap();
}

// Debian's C library spends 3 KB of unrolled loops on what is one instruction each here.
extern "C" void* memcpy(void* to, const void* from, std::size_t size) {
    return __builtin_memcpy(to, from, size);
}

extern "C" void* memmove(void* to, const void* from, std::size_t size) {
    return __builtin_memmove(to, from, size);
}

extern "C" void* memset(void* to, int byte, std::size_t size) {
    return __builtin_memset(to, byte, size);
}
// NOLINTEND
