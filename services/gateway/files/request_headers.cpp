#include "services/gateway/files/request_headers.hpp"

#include <boost/beast/core/string.hpp>
#include <boost/beast/http/rfc7230.hpp>

#include <algorithm>
#include <charconv>
#include <ranges>

namespace tickwire {
namespace {

using boost::beast::iequals;

/// A number too large to hold lies past the end of any file, and so does the largest that fits.
std::optional<std::uint64_t> parse_position(std::string_view digits) {
    std::uint64_t position = UINT64_MAX;
    const char* end = std::from_chars(digits.begin(), digits.end(), position).ptr;
    return !digits.empty() && end == digits.end() ? std::optional{position} : std::nullopt;
}

/// A list in a header may have blanks and empty items.
std::string_view trim_list(std::string_view list) {
    constexpr std::string_view padding = " \t,";
    list.remove_prefix(std::min(list.find_first_not_of(padding), list.size()));
    return list.substr(0, list.find_last_not_of(padding) + 1);
}

/// A malformed weight counts as 0.
double weight_of(const boost::beast::http::param_list& parameters) {
    for (const auto& [name, value] : parameters) {
        if (!iequals(name, "q")) continue;
        double weight = 0;
        std::from_chars(value.begin(), value.end(), weight);
        return weight;
    }
    return 1;
}

}  // namespace

std::optional<ByteRange> select_range(std::string_view header, std::uint64_t size) {
    constexpr std::string_view unit = "bytes=";
    if (!iequals(header.substr(0, unit.size()), unit)) return std::nullopt;
    const std::string_view range = trim_list(header.substr(unit.size()));
    const std::size_t dash = range.find('-');
    if (dash == std::string_view::npos) return std::nullopt;
    const auto first = parse_position(range.substr(0, dash));
    const auto last = parse_position(range.substr(dash + 1));

    if (dash == 0) {
        // Content-Range has no way to name the end of an empty file.
        if (!last || (size == 0 && *last > 0)) return std::nullopt;
        const std::uint64_t count = std::min(*last, size);
        return count == 0 ? ByteRange{} : ByteRange{size - count, count};
    }
    const bool is_open = dash + 1 == range.size();
    if (!first || (!is_open && (!last || *last < *first))) return std::nullopt;
    if (*first >= size) return ByteRange{};
    return ByteRange{*first, std::min(last.value_or(size), size - 1) - *first + 1};
}

bool prefers_gzip(std::string_view header) {
    std::optional<double> gzip;
    std::optional<double> identity;
    double others = 0;
    // Given the whole list, Beast would leave an item that has no parameters with those of the one before.
    for (const auto item : std::views::split(header, ',')) {
        for (const auto& [coding, parameters] :
             boost::beast::http::ext_list{trim_list({item.begin(), item.end()})}) {
            if (iequals(coding, "gzip") || iequals(coding, "x-gzip")) gzip = weight_of(parameters);
            if (iequals(coding, "identity")) identity = weight_of(parameters);
            if (coding == "*") others = weight_of(parameters);
        }
    }
    return gzip.value_or(others) > 0 && gzip.value_or(others) >= identity.value_or(others);
}

}  // namespace tickwire
