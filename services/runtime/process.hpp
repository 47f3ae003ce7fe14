#pragma once

#include <tickwire/time.hpp>

#include <cstdint>
#include <string>
#include <string_view>

/// Signals, limits, usage and output of the process.
namespace tickwire::process {

[[nodiscard]] std::uint32_t id();
[[nodiscard]] std::string machine_name();
/// Of all threads, since the start.
[[nodiscard]] Duration cpu_time();
/// What is resident, or 0 if the system does not say.
[[nodiscard]] std::uint64_t memory_bytes();

/// Raises the soft limit to the hard limit. The usual 1,024 descriptors would cap the number of connections.
void raise_descriptor_limit();

/// Runs no destructors, which would wait for other threads or destroy what those threads are using.
[[noreturn]] void exit_now(int status);

/// The process gets SIGTERM when its parent ends, however that happens, or at once if `parent_id` is no
/// longer its parent's id.
void stop_with_parent(std::string_view parent_id);

/// For a command without an event loop: from now on SIGINT and SIGTERM only set `stop_requested`.
void catch_stop_signals();
[[nodiscard]] bool stop_requested();

/// Writes to standard output, unbuffered. A closed pipe sets `stop_requested`, and a signal interrupts a
/// blocked write. Throws std::system_error for any other failure.
void print(std::string_view text);

}  // namespace tickwire::process
