#include "services/gateway/http/response_body.hpp"

#include <algorithm>

namespace tickwire {
namespace {

/// How much of a body a connection holds in memory at a time.
constexpr std::uint64_t body_chunk_bytes = std::uint64_t{16} * 1024;

}  // namespace

boost::system::error_code ResponseBody::open(const std::filesystem::path& file,
                                             std::optional<ByteRange> range) {
    boost::system::error_code error;
    file_.open(file.c_str(), boost::beast::file_mode::scan, error);
    if (!error && range) file_.seek(range->first, error);
    if (!error) unread_ = range ? range->count : file_.size(error);
    return error;
}

bool ResponseBody::append_chunk(std::string& output) {
    const auto size = static_cast<std::size_t>(std::min(unread_, body_chunk_bytes));
    if (size == 0) return true;
    unread_ -= size;
    if (bytes_) {
        output.append(*bytes_, bytes_->size() - unread_ - size, size);
        return true;
    }
    const std::size_t start = output.size();
    output.resize(start + size);
    boost::system::error_code error;
    return file_.read(&output[start], size, error) == size;
}

}  // namespace tickwire
