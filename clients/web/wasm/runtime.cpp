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
// NOLINTEND
