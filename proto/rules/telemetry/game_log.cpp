#include "proto/rules/telemetry/game_log.hpp"

#include "proto/rules/telemetry/mute.hpp"

#include <array>
#include <atomic>
#include <cstdio>
#include <sstream>

namespace tickwire {
namespace {

/// Escapes all but printable ASCII: the decoder of UTF-8 is part of the server.
void write_to_stderr(detail::LogLevel level, std::string_view line) {
    constexpr std::array prefixes{"debug: ", "info: ", "warning: ", "error: "};
    constexpr std::string_view digits = "0123456789abcdef";
    std::string text = prefixes.at(static_cast<std::size_t>(level));
    for (const unsigned char byte : line) {
        if (byte >= ' ' && byte <= '~') {
            text += static_cast<char>(byte);
        } else {
            text += {'\\', 'x', digits[byte / 16], digits[byte % 16]};
        }
    }
    std::fputs((text + '\n').c_str(), stderr);
}

constexpr GameLogSink stderr_sink{[](detail::LogLevel level) { return level != detail::LogLevel::debug; },
                                  write_to_stderr};

constinit std::atomic<const GameLogSink*> current_sink = &stderr_sink;

}  // namespace

void set_game_log_sink(const GameLogSink& sink) {
    current_sink = &sink;
}

void detail::write_log(LogLevel level, const std::function<void(std::ostream&)>& compose) {
    const GameLogSink& sink = *current_sink;
    if (TelemetryMute::is_on() || !sink.is_wanted(level)) return;
    std::ostringstream line;
    compose(line << std::boolalpha);
    sink.write(level, line.view());
}

}  // namespace tickwire
