#pragma once

#include <tickwire/log.hpp>

#include <string_view>

namespace tickwire {

/// Where a game's log lines go. Any thread may call both functions.
struct GameLogSink {
    bool (*is_wanted)(detail::LogLevel level);
    void (*write)(detail::LogLevel level, std::string_view line);
};

/// The sink must last as long as the process.
void set_game_log_sink(const GameLogSink& sink);

}  // namespace tickwire
