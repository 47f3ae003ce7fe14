#pragma once

#include "services/gateway/tcp/socket.hpp"

#include <span>

namespace tickwire {

/// A non-blocking socket that Asio does not watch, so that its input does not wake the loop. It is lent back
/// to Asio for the rare waits that a ReadPoller does not serve.
class RawSocket {
public:
    explicit RawSocket(Socket socket) : lent_(std::move(socket)), descriptor_(lent_.release()) {}
    RawSocket(const RawSocket&) = delete;
    RawSocket& operator=(const RawSocket&) = delete;
    ~RawSocket();

    /// Returns how many bytes the kernel took. A failure cuts the connection.
    std::size_t send(std::span<const boost::asio::const_buffer> buffers);
    /// The error is `would_block` if there is nothing to read, and `eof` if there never will be.
    std::size_t receive(boost::asio::mutable_buffer buffer, ErrorCode& error) const;

    /// Ends the connection at once. The descriptor stays valid and turns readable, so its reader finds out.
    void abort();

    /// Closed if Asio could not take it, so that a wait on it fails.
    [[nodiscard]] Socket& lend();
    /// Cancels Asio's waits.
    void take_back();
    /// Lends it for good, so that Asio may close it. Nothing more can be sent or received here.
    [[nodiscard]] Socket& hand_to_asio();

    [[nodiscard]] bool is_open() const { return is_open_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] Executor executor() { return lent_.get_executor(); }

private:
    Socket lent_;
    /// -1 once given up.
    int descriptor_;
    bool is_open_ = true;
};

}  // namespace tickwire
