#include "services/runtime/log.hpp"

#include "services/runtime/text.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>

#include <array>
#include <cstdio>

namespace tickwire::log {
namespace {

spdlog::logger& logger() {
    static spdlog::logger instance = [] {
        spdlog::logger made{"tickwire", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
        made.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
        return made;
    }();
    return instance;
}

void write(spdlog::level::level_enum level, std::string_view message) {
    if (logger().should_log(level)) logger().log(level, spdlog::string_view_t{printable(message)});
}

}  // namespace

void set_level(Level level) {
    constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                spdlog::level::err, spdlog::level::off};
    logger().set_level(levels.at(static_cast<std::size_t>(level)));
}

void debug(std::string_view message) {
    write(spdlog::level::debug, message);
}

void info(std::string_view message) {
    write(spdlog::level::info, message);
}

void warning(std::string_view message) {
    write(spdlog::level::warn, message);
}

void error(std::string_view message) {
    write(spdlog::level::err, message);
}

void print(std::string_view message) {
    std::fputs((printable(message) + '\n').c_str(), stderr);
}

}  // namespace tickwire::log
