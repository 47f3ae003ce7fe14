#pragma once

#include <string_view>

/// What a command asks of its process.
namespace tickwire::process {

/// The usual soft limit of 1,024 descriptors would be the limit on connections.
void raise_descriptor_limit();

/// Runs no destructors, which would wait for other threads or take away what those are using.
[[noreturn]] void exit_now(int status);

/// For a command without an event loop: from now on SIGINT and SIGTERM only set `stop_requested`.
void catch_stop_signals();
[[nodiscard]] bool stop_requested();

/// To standard output, unbuffered. A reader that has gone away asks for a stop, and a signal cuts a blocked
/// write short. Throws std::system_error for any other failure.
void print(std::string_view text);

}  // namespace tickwire::process
