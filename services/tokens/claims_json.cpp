#include "services/tokens/claims_json.hpp"

#include <boost/json/parse.hpp>

#include <charconv>
#include <cmath>
#include <string>

namespace tickwire::jwt {
namespace {

constexpr std::size_t unicode_escape_bytes = 6;
constexpr unsigned high_surrogate = 0xD800;
constexpr unsigned low_surrogate = 0xDC00;

bool starts_with_surrogate(std::string_view text, unsigned half) {
    if (!text.starts_with("\\u") || text.size() < unicode_escape_bytes) return false;
    unsigned unit = 0;
    std::from_chars(text.begin() + 2, text.begin() + unicode_escape_bytes, unit, 16);
    return (unit & 0xFC00U) == half;
}

bool is_oversized(std::string_view number) {
    boost::json::error_code ignored;
    const boost::json::value value = boost::json::parse(number, ignored);
    const bool is_integer = number.find_first_of(".eE") == std::string_view::npos;
    return value.is_double() && number != "-0" && (is_integer || std::isinf(value.get_double()));
}

/// Leaves text that is not JSON for the parser to refuse.
std::string mended(std::string_view text) {
    std::string result;
    const auto take = [&text](std::size_t count) {
        const std::string_view taken = text.substr(0, count);
        text.remove_prefix(taken.size());
        return taken;
    };
    for (bool is_in_string = false; !text.empty();) {
        const bool is_high = starts_with_surrogate(text, high_surrogate);
        if (is_high && starts_with_surrogate(text.substr(unicode_escape_bytes), low_surrogate)) {
            result += take(2 * unicode_escape_bytes);
        } else if (is_high || starts_with_surrogate(text, low_surrogate)) {
            take(unicode_escape_bytes);
            result += "\\ufffd";
        } else if (!is_in_string && (text[0] == '-' || (text[0] >= '0' && text[0] <= '9'))) {
            const std::string number{take(text.find_first_not_of("0123456789+-.eE"))};
            result += is_oversized(number) ? '"' + number + '"' : number;
        } else {
            if (text[0] == '"') is_in_string = !is_in_string;
            result += take(text[0] == '\\' ? 2 : 1);
        }
    }
    return result;
}

}  // namespace

boost::json::value parse_claims_json(std::string_view text) {
    boost::json::error_code ignored;
    return boost::json::parse(mended(text), ignored);
}

}  // namespace tickwire::jwt
