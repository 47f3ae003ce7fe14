#include "services/gateway/files/gzip_job.hpp"

#include <array>

namespace tickwire {

GzipJob::GzipJob(const std::string& path, std::uint64_t file_bytes)
    : file_(path, std::ios::binary), file_bytes_(file_bytes) {
    constexpr int gzip_window_bits = MAX_WBITS + 16;
    constexpr int memory_level = 8;
    // If this fails, so does the first step.
    deflateInit2(&stream_, Z_DEFAULT_COMPRESSION, Z_DEFLATED, gzip_window_bits, memory_level,
                 Z_DEFAULT_STRATEGY);
}

std::optional<std::string> GzipJob::step() {
    std::array<char, 65'536> input;
    std::array<char, 16'384> output;
    file_.read(input.data(), input.size());
    stream_.next_in = reinterpret_cast<Bytef*>(input.data());
    stream_.avail_in = static_cast<uInt>(file_.gcount());
    int status = Z_OK;
    do {
        stream_.next_out = reinterpret_cast<Bytef*>(output.data());
        stream_.avail_out = output.size();
        status = deflate(&stream_, file_ ? Z_NO_FLUSH : Z_FINISH);
        output_.append(output.data(), output.size() - stream_.avail_out);
    } while (status == Z_OK && stream_.avail_out == 0);

    if (status == Z_STREAM_ERROR || stream_.total_in > file_bytes_ || output_.size() >= file_bytes_)
        return "";
    if (status != Z_STREAM_END) return std::nullopt;
    if (stream_.total_in != file_bytes_) return "";
    output_.shrink_to_fit();
    return std::move(output_);
}

}  // namespace tickwire
