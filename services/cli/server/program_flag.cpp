#include "services/cli/server/program_flag.hpp"

#include <array>
#include <charconv>
#include <cmath>

namespace tickwire::cli {
namespace {

template <class Number>
std::string number_text(Number number) {
    std::array<char, 32> digits{};
    return {digits.data(), std::to_chars(digits.data(), digits.data() + digits.size(), number).ptr};
}

/// Such as " from 1 to 64", or nothing.
std::string range_text(const Program::Flag& flag) {
    // to_chars would write 100000 as 1e+05.
    const auto text = [](double end) {
        const bool is_whole = end == std::trunc(end) && std::abs(end) < 1e18;
        return is_whole ? std::to_string(static_cast<std::int64_t>(end)) : number_text(end);
    };
    if (flag.min == -unbounded) return flag.max == unbounded ? "" : " up to " + text(flag.max);
    return " from " + text(flag.min) + (flag.max == unbounded ? " up" : " to " + text(flag.max));
}

/// CLI11's own conversion would read 010 as 8, take -1 for an unsigned number, and let nan through a range.
template <class Number>
Number parse_number(const Program::Flag& flag, const std::string& text) {
    // A float is compared as a float, or 0.1 would be beyond a limit of 0.1.
    using Limit = std::conditional_t<std::is_same_v<Number, float>, float, double>;
    Number number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    const auto compared = static_cast<Limit>(number);
    if (error == std::errc{} && end == text.data() + text.size() && std::isfinite(compared) &&
        compared >= static_cast<Limit>(flag.min) && compared <= static_cast<Limit>(flag.max))
        return number;
    if (error == std::errc::result_out_of_range)
        throw UsageError(flag.name, "'" + text + "' is out of range");
    std::string wanted = (std::is_integral_v<Number> ? "a whole number" : "a number") + range_text(flag);
    if (std::is_unsigned_v<Number> && range_text(flag).empty()) wanted += " from 0 up";
    throw UsageError(flag.name, "'" + text + "' is not " + wanted);
}

Flag flag_for(const Program::Flag& flag, bool* variable) {
    return {flag.name, flag.description + (*variable ? "; on unless " + flag.name + "=false" : ""), variable};
}

Flag flag_for(const Program::Flag& flag, std::string* variable) {
    return {flag.name, flag.description, variable};
}

template <class Number>
Flag flag_for(const Program::Flag& flag, Number* variable) {
    const auto set = [&flag, variable](const std::string& text) {
        *variable = parse_number<Number>(flag, text);
    };
    const std::string range = range_text(flag);
    return {.name = flag.name,
            .help = flag.description + (range.empty() ? "" : ";" + range),
            .target = set,
            .value_name = std::is_integral_v<Number> ? "INT" : "FLOAT",
            .default_text = number_text(*variable)};
}

/// Other letters would give two flags the same environment variable, or mean something to CLI11.
bool is_flag_name(std::string_view name) {
    return name.size() > 2 && name.find_first_not_of('-') == 2 &&
           name.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-") == std::string_view::npos;
}

}  // namespace

Flag program_flag(const Program::Flag& flag) {
    const std::string subject = "the program's flag '" + flag.name + "'";
    if (!is_flag_name(flag.name))
        throw std::logic_error(subject +
                               " needs a name like --max-speed: lower-case letters, digits and dashes");
    return std::visit(
        [&](auto* variable) {
            if (variable == nullptr) throw std::logic_error(subject + " has no variable");
            return flag_for(flag, variable);
        },
        flag.variable);
}

}  // namespace tickwire::cli
