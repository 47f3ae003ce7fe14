// The standard library prints before it aborts, which would link stdio and make the module import WASI.
// With these in place of its own definitions, the module imports nothing.

#include <__verbose_abort>

// NOLINTBEGIN: the names and signatures are the library's.
void std::__libcpp_verbose_abort(const char* /*format*/, ...) {
    __builtin_trap();
}

extern "C" [[noreturn]] void abort_message(const char* /*format*/, ...) {
    __builtin_trap();
}
// NOLINTEND
