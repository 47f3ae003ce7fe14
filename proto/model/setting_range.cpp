#include "proto/model/setting_range.hpp"

#include <string>
#include <string_view>

namespace tickwire {
namespace {

#ifdef __wasm__
constexpr bool is_for_typescript = true;
#else
constexpr bool is_for_typescript = false;
#endif

std::string camel_case(std::string_view snake_case) {
    std::string name;
    bool starts_word = false;
    for (const char letter : snake_case) {
        if (letter != '_') name += starts_word ? static_cast<char>(letter - 'a' + 'A') : letter;
        starts_word = letter == '_';
    }
    return name;
}

std::string range_rule(const std::string& name, int min, int max) {
    return name + " must be from " + std::to_string(min) + " to " + std::to_string(max);
}

std::string range_rule(const SettingRange& setting) {
    const auto& [cpp_name, value, min, max, unit] = setting;
    const std::string name = is_for_typescript ? camel_case(cpp_name) : cpp_name;
    if (unit == SettingRange::Unit::none) return range_rule(name, min, max);
    if (unit == SettingRange::Unit::send_intervals) return range_rule(name, min, max) + " send intervals";
    return is_for_typescript ? range_rule(name + "Ms", 1000 * min, 1000 * max)
                             : range_rule(name, min, max) + " seconds";
}

}  // namespace

std::optional<Error> check_ranges(const char* group, std::span<const SettingRange> settings) {
    for (const SettingRange& setting : settings) {
        if (setting.value >= setting.min && setting.value <= setting.max) continue;
        return Error{std::string{group} + ": " + range_rule(setting)};
    }
    return std::nullopt;
}

}  // namespace tickwire
