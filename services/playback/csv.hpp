#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace tickwire::playback {

using Cells = std::vector<std::string>;

/// Splits text into rows as RFC 4180 describes, with any separator, and trims the cells.
class CsvRows {
public:
    static constexpr std::size_t max_row_bytes = std::size_t{64} * 1024;

    /// Lines end with \n. The text must outlive this object.
    CsvRows(std::string_view text, char separator, std::size_t first_line = 1)
        : rest_(text), separator_(separator), line_(first_line) {}

    [[nodiscard]] bool at_end() const { return rest_.empty(); }
    [[nodiscard]] char separator() const { return separator_; }

    /// Where the next row starts.
    [[nodiscard]] std::size_t line() const { return line_; }

    /// Nothing, and no progress, if the row is too long or its quotes do not pair up.
    [[nodiscard]] std::optional<Cells> next();

private:
    std::string_view rest_;
    char separator_;
    std::size_t line_;
};

}  // namespace tickwire::playback
