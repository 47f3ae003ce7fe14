#pragma once

#include <functional>
#include <ostream>

// Each call writes one line to the server's log, from any thread. Its parts are joined as by `<<`, but only
// for a line that --log-level lets through. They may hold users' text: control characters are escaped.
//
// Outside `run`, as in a test, lines above the level debug go to standard error. Rules that a client runs to
// predict log nothing.

namespace tickwire {
namespace detail {

enum class LogLevel { debug, info, warning, error };

void write_log(LogLevel level, const std::function<void(std::ostream&)>& compose);

void log_parts(LogLevel level, const auto&... parts) {
    write_log(level, [&](std::ostream& line) { (line << ... << parts); });
}

}  // namespace detail

void log_debug(const auto&... parts) {
    detail::log_parts(detail::LogLevel::debug, parts...);
}

void log_info(const auto&... parts) {
    detail::log_parts(detail::LogLevel::info, parts...);
}

void log_warning(const auto&... parts) {
    detail::log_parts(detail::LogLevel::warning, parts...);
}

void log_error(const auto&... parts) {
    detail::log_parts(detail::LogLevel::error, parts...);
}

}  // namespace tickwire
