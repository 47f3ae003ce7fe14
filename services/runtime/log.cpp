#include "services/runtime/log.hpp"

#include "services/runtime/text.hpp"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_color_sinks.h>
#include <boost/json/serialize.hpp>
#include <boost/json/string.hpp>

#include <array>
#include <cstdio>

namespace tickwire::log {
namespace {

bool is_json = false;
Level least_level = Level::info;

spdlog::logger& logger() {
    static spdlog::logger instance = [] {
        spdlog::logger made{"tickwire", std::make_shared<spdlog::sinks::stderr_color_sink_mt>()};
        made.set_level(spdlog::level::debug);
        made.set_pattern("%Y-%m-%d %H:%M:%S.%e %^%-7l%$ %v");
        return made;
    }();
    return instance;
}

void emit(Level level, std::string_view message) {
    constexpr std::array levels{spdlog::level::debug, spdlog::level::info, spdlog::level::warn,
                                spdlog::level::err, spdlog::level::off};
    // Escaped for JSON too, which would pass invalid UTF-8 through, and whose viewer may print control
    // characters.
    std::string text = printable(message);
    if (is_json) text = boost::json::serialize(boost::json::string{text});
    logger().log(levels.at(static_cast<std::size_t>(level)), spdlog::string_view_t{text});
}

}  // namespace

void set_level(Level level) {
    least_level = level;
}

bool is_off() {
    return least_level == Level::off;
}

bool is_wanted(Level level) {
    return level >= least_level;
}

void use_json() {
    is_json = true;
    logger().set_pattern(R"({"time":"%Y-%m-%dT%H:%M:%S.%eZ","level":"%l","message":%v})",
                         spdlog::pattern_time_type::utc);
}

void write(Level level, std::string_view message) {
    if (is_wanted(level)) emit(level, message);
}

void debug(std::string_view message) {
    write(Level::debug, message);
}

void info(std::string_view message) {
    write(Level::info, message);
}

void warning(std::string_view message) {
    write(Level::warning, message);
}

void error(std::string_view message) {
    write(Level::error, message);
}

void print(std::string_view message, Level level) {
    if (is_json) return emit(level, message);
    std::fputs((printable(message) + '\n').c_str(), stderr);
}

}  // namespace tickwire::log
