#pragma once

#include "services/playback/recording.hpp"

#include <cstddef>
#include <filesystem>
#include <string_view>

namespace tickwire::playback {

inline constexpr std::size_t max_file_mebibytes = 128;
inline constexpr std::size_t max_tracks = 20'000;
inline constexpr std::size_t max_label_bytes = 256;

/// Reads a table with the columns time_ms, entity, x and y, as editors and spreadsheets save it.
/// Throws std::runtime_error, with the line and the cause.
[[nodiscard]] Recording parse_recording(std::string_view bytes);

/// Parses a file likewise. Errors begin with the file's name.
[[nodiscard]] Recording read_recording(const std::filesystem::path& file);

}  // namespace tickwire::playback
