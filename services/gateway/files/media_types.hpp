#pragma once

#include <filesystem>
#include <optional>

namespace tickwire {

struct MediaType {
    const char* name = "application/octet-stream";
    /// False for a format that is compressed already, or that players seek in.
    bool is_compressible = false;
};

/// By the file's extension, in any letter case. Empty if the extension is unknown.
[[nodiscard]] std::optional<MediaType> find_media_type(const std::filesystem::path& file);

[[nodiscard]] inline MediaType media_type(const std::filesystem::path& file) {
    return find_media_type(file).value_or(MediaType{});
}

}  // namespace tickwire
