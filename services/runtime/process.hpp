#pragma once

#include <string_view>

/// Signals, limits and output of the process.
namespace tickwire::process {

/// Raises the soft limit to the hard limit. The usual 1,024 descriptors would cap the number of connections.
void raise_descriptor_limit();

/// Runs no destructors, which would wait for other threads or destroy what those threads are using.
[[noreturn]] void exit_now(int status);

/// For a command without an event loop: from now on SIGINT and SIGTERM only set `stop_requested`.
void catch_stop_signals();
[[nodiscard]] bool stop_requested();

/// Writes to standard output, unbuffered. A closed pipe sets `stop_requested`, and a signal interrupts a
/// blocked write. Throws std::system_error for any other failure.
void print(std::string_view text);

}  // namespace tickwire::process
