#pragma once

#include "services/gateway/http/message.hpp"

#include <boost/beast/core/file.hpp>

#include <memory>

namespace tickwire {

/// A long body, from a file or from memory that connections share. It is read a chunk at a time.
class ResponseBody {
public:
    ResponseBody() = default;
    explicit ResponseBody(std::shared_ptr<const std::string> bytes)
        : bytes_(std::move(bytes)), unread_(bytes_->size()) {}

    /// With no range, the body is the whole file.
    [[nodiscard]] boost::system::error_code open(const std::filesystem::path& file,
                                                 std::optional<ByteRange> range);

    [[nodiscard]] std::uint64_t unread() const { return unread_; }
    /// False if the file cannot be read, or has shrunk since it was opened.
    [[nodiscard]] bool append_chunk(std::string& output);

private:
    boost::beast::file file_;
    std::shared_ptr<const std::string> bytes_;
    std::uint64_t unread_ = 0;
};

}  // namespace tickwire
