#pragma once

#include "clients/native/server_url.hpp"

#include <tickwire/error.hpp>

#include <boost/asio/any_completion_handler.hpp>
#include <boost/asio/buffer.hpp>
#include <boost/asio/io_context.hpp>

#include <functional>
#include <memory>
#include <optional>

namespace tickwire {

/// A TCP connection to a server, inside TLS if its URL is secure. Beast is compiled once, against this,
/// rather than once for each. Whoever starts an operation keeps the stream alive until it completes.
class ByteStream {
public:
    using Connected = std::function<void(std::optional<Error>)>;
    using Transferred = boost::asio::any_completion_handler<void(boost::system::error_code, std::size_t)>;

    ByteStream(boost::asio::io_context& io, ServerUrl url);
    ~ByteStream();

    /// Verifies the certificate and host name against the system's authorities, or those in SSL_CERT_FILE.
    void connect(Connected done);

    void read_some(boost::asio::mutable_buffer buffer, Transferred done);
    void write_all(std::string bytes, Transferred done);

    /// Pending operations fail.
    void close();

private:
    class Impl;
    std::unique_ptr<Impl> impl_;
};

}  // namespace tickwire
