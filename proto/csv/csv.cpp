#include "proto/csv/csv.hpp"

#include <algorithm>
#include <charconv>
#include <limits>

namespace tickwire::csv {
namespace {

constexpr double not_a_number = std::numeric_limits<double>::quiet_NaN();

bool is_part_of_number(char c) {
    return (c >= '0' && c <= '9') || c == '.' || c == 'e' || c == 'E' || c == '+' || c == '-';
}

}  // namespace

#ifdef __wasm__
/// JavaScript's `Number`. libc++ 19 has no `from_chars` for doubles, and `strtod` would add kilobytes.
[[clang::import_module("host"), clang::import_name("parse_double")]] double parse_double(const char* text,
                                                                                         std::size_t size);
#else
namespace {

double parse_double(const char* text, std::size_t size) {
    double number = 0;
    // `from_chars` takes no plus sign.
    const bool has_plus = size > 1 && text[0] == '+' && text[1] != '-';
    const auto [end, error] = std::from_chars(has_plus ? text + 1 : text, text + size, number);
    if (end != text + size) return not_a_number;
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
    // `find` would link `memchr` into the WebAssembly.
    for (char skipped = 0; !text.empty() && skipped != '\n'; text.remove_prefix(1)) skipped = text.front();
}

double to_number(std::string text) {
    for (char& c : text) {
        if (c == ',') c = '.';
        // The two parsers differ on hexadecimal, words for infinity, spaces and empty text.
        if (!is_part_of_number(c)) return not_a_number;
    }
    return text.empty() ? not_a_number : parse_double(text.data(), text.size());
}

}  // namespace tickwire::csv
