#pragma once

#include <string_view>

/// One line per call, on standard error. A message may hold users' text: control characters are escaped.
/// Any thread may log, once the level and the format have been chosen.
namespace tickwire::log {

enum class Level { debug, info, warning, error, off };

/// Drops messages that are less severe than `level`. The default is `info`.
void set_level(Level level);

[[nodiscard]] bool is_off();
[[nodiscard]] bool is_wanted(Level level);

/// Makes each line an object with `time`, `level` and `message`.
void use_json();

void write(Level level, std::string_view message);
void debug(std::string_view message);
void info(std::string_view message);
void warning(std::string_view message);
void error(std::string_view message);

/// Writes at any log level, for the person at the terminal. In text format the line has no time or level.
void print(std::string_view message, Level level = Level::info);

}  // namespace tickwire::log
