#pragma once

#include <zlib.h>

#include <cstdint>
#include <fstream>
#include <optional>
#include <string>

namespace tickwire {

/// Compresses one file, in steps of a few milliseconds.
class GzipJob {
public:
    GzipJob(const std::string& path, std::uint64_t file_bytes);
    GzipJob(const GzipJob&) = delete;
    GzipJob& operator=(const GzipJob&) = delete;
    ~GzipJob() { deflateEnd(&stream_); }

    /// The last step returns the result, which is empty unless the file still has its size, and shrinks.
    [[nodiscard]] std::optional<std::string> step();

private:
    std::ifstream file_;
    std::uint64_t file_bytes_;
    z_stream stream_{};
    std::string output_;
};

}  // namespace tickwire
