#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

namespace tickwire::playback {

/// Reads the numbers of one file, which has decimal points or decimal commas. A mark that may separate
/// thousands is an error and never a guess, since a wrong guess is wrong by a factor of a thousand.
class NumberReader {
public:
    /// Throws LineError.
    [[nodiscard]] double read(std::string_view text, std::string_view column, std::size_t line);

    /// Throws LineError if neither the numbers nor the file's separator show what its marks mean.
    void check_unambiguous(char separator) const;

private:
    struct Mark {
        char character;
        std::size_t line;
        std::string number;
    };

    void note_mark(std::string_view number, std::size_t at, std::size_t line);

    std::optional<Mark> first_mark_;
    bool mark_is_surely_decimal_ = false;
};

}  // namespace tickwire::playback
