#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

/// Reads CSV as editors and spreadsheets save it, for playback's recordings and the network simulator's
/// traces.
namespace tickwire::csv {

using Cells = std::vector<std::string>;

/// The separators to try on a header.
inline constexpr std::string_view separators = ",;\t|";

struct Dialect {
    char separator = ',';
    /// Strict quotes follow RFC 4180: they enclose a whole cell, pair up, and may span lines. Otherwise any
    /// quote opens or closes a quotation, and the end of the line closes it too.
    bool has_strict_quotes = true;
    std::size_t max_row_bytes = SIZE_MAX;
};

/// Splits text into rows. Drops the spaces and tabs before a cell, and around its quotes.
class Rows {
public:
    /// Lines end with LF: see `normalize_line_ends`. The text must outlive this object.
    Rows(std::string_view text, Dialect dialect, std::size_t first_line = 1)
        : rest_(text), dialect_(dialect), line_(first_line) {}

    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    [[nodiscard]] char separator() const { return dialect_.separator; }

    /// The line on which the next row starts.
    [[nodiscard]] std::size_t line() const { return line_; }

    /// Returns nothing, and does not advance, if the row is too long or breaks the rules of strict quotes.
    [[nodiscard]] std::optional<Cells> next();

private:
    std::string_view rest_;
    Dialect dialect_;
    std::size_t line_;
};

/// Turns each CRLF and each CR into LF.
void normalize_line_ends(std::string& text);

/// Removes the first line from `text`.
void skip_line(std::string_view& text);

/// For ASCII letters, in any locale.
[[nodiscard]] constexpr char to_lower(char c) {
    return c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
}

/// Reads a decimal number such as -1.5e3, whose decimal mark is a point or a comma. Returns NaN for any other
/// text, and an infinity for a number that a double cannot hold.
[[nodiscard]] double to_number(std::string text);

}  // namespace tickwire::csv
