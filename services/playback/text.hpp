#pragma once

#include <cstddef>
#include <stdexcept>
#include <string>
#include <string_view>

namespace tickwire::playback {

/// A mistake at one line of a file. Lines count from 1.
struct LineError : std::runtime_error {
    LineError(std::size_t line, const std::string& cause)
        : std::runtime_error("line " + std::to_string(line) + ": " + cause) {}
};

/// A file's text, without a byte order mark and with \n for every line ending. UTF-16 becomes UTF-8.
[[nodiscard]] std::string decode_text(std::string_view bytes);

[[nodiscard]] bool is_utf8(std::string_view text);

/// Without the white space around it, no-break spaces included.
[[nodiscard]] std::string_view trim(std::string_view text);

/// The start of a user's text, in quotes and fit for a message of one line.
[[nodiscard]] std::string excerpt(std::string_view text);

}  // namespace tickwire::playback
