#include "services/playback/csv.hpp"

#include "services/playback/text.hpp"

#include <boost/spirit/home/x3.hpp>

#include <algorithm>

namespace tickwire::playback {
namespace {

namespace x3 = boost::spirit::x3;

/// Boost.Tokenizer would be shorter, but it drops the doubled quotes of RFC 4180.
auto row_grammar(char separator) {
    const auto padding = x3::omit[*((x3::lit(' ') | '\t') - separator)];
    const auto quoted = '"' >> *(~x3::char_('"') | '"' >> x3::char_('"')) >> '"';
    const auto bare = !x3::lit('"') >> *(~x3::char_('\n') - separator);
    const auto cell = x3::rule<struct Cell, std::string>{} = padding >> (quoted | bare) >> padding;
    return cell % separator;
}

}  // namespace

std::optional<Cells> CsvRows::next() {
    const std::string_view window = rest_.substr(0, max_row_bytes);
    Cells cells;
    auto end = window.begin();
    if (!x3::parse(end, window.end(), row_grammar(separator_), cells)) return std::nullopt;

    const auto length = static_cast<std::size_t>(end - window.begin());
    if (length < rest_.size() && rest_[length] != '\n') return std::nullopt;

    line_ += 1 + static_cast<std::size_t>(std::count(window.begin(), end, '\n'));
    rest_.remove_prefix(std::min(length + 1, rest_.size()));
    for (std::string& cell : cells) cell = std::string{trim(cell)};
    return cells;
}

}  // namespace tickwire::playback
