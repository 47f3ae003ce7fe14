#include "proto/csv/csv.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace tickwire::csv {

#ifdef __wasm__
/// JavaScript's `Number`. libc++ 19 has no `from_chars` for doubles, and `strtod` would add kilobytes.
[[clang::import_module("host"), clang::import_name("parse_double")]] double parse_double(const char* text,
                                                                                         std::size_t size);
#else
namespace {

double parse_double(const char* text, std::size_t size) {
    double number = 0;
    const auto [end, error] = std::from_chars(text, text + size, number);
    if (end != text + size) return std::numeric_limits<double>::quiet_NaN();
    return error == std::errc{} ? number : std::numeric_limits<double>::infinity();
}

}  // namespace
#endif

std::optional<Cells> Rows::next() {
    enum class State { before_cell, unquoted, quoted, after_quotes };

    const bool is_strict = dialect_.has_strict_quotes;
    State state = State::before_cell;
    Cells cells(1);
    std::size_t lines = 1;
    std::size_t length = 0;
    for (; length < rest_.size(); ++length) {
        const char c = rest_[length];
        if (c == '\n' && !(is_strict && state == State::quoted)) break;
        if (length == dialect_.max_row_bytes) return std::nullopt;

        if (state == State::quoted) {
            if (c == '"') {
                state = State::after_quotes;
            } else {
                cells.back() += c;
                lines += c == '\n' ? 1 : 0;
            }
        } else if (c == dialect_.separator) {
            cells.emplace_back();
            state = State::before_cell;
        } else if (c == '"' && (state == State::before_cell || !is_strict)) {
            state = State::quoted;
        } else if (c == '"' && state == State::after_quotes && rest_[length - 1] == '"') {
            // A doubled quote stands for one.
            cells.back() += c;
            state = State::quoted;
        } else if (state == State::unquoted || (c != ' ' && c != '\t')) {
            if (is_strict && state == State::after_quotes) return std::nullopt;
            cells.back() += c;
            state = State::unquoted;
        }
    }
    if (is_strict && state == State::quoted) return std::nullopt;

    line_ += lines;
    rest_.remove_prefix(std::min(length + 1, rest_.size()));
    return cells;
}

void normalize_line_ends(std::string& text) {
    std::size_t kept = 0;
    for (std::size_t i = 0; i < text.size(); ++i) {
        if (text[i] != '\r' || text[i + 1] != '\n') text[kept++] = text[i] == '\r' ? '\n' : text[i];
    }
    text.erase(kept);
}

void skip_line(std::string_view& text) {
    const std::size_t end = text.find('\n');
    text.remove_prefix(end == std::string_view::npos ? text.size() : end + 1);
}

double to_number(std::string text) {
    std::ranges::replace(text, ',', '.');
    if (text.starts_with('+') && !text.starts_with("+-") && !text.starts_with("++")) text.erase(0, 1);
    // The two parsers differ on everything else: hexadecimal, words for infinity, spaces and empty text.
    if (text.empty() || text.find_first_not_of("0123456789.eE+-") != std::string::npos)
        return std::numeric_limits<double>::quiet_NaN();
    return parse_double(text.data(), text.size());
}

}  // namespace tickwire::csv
