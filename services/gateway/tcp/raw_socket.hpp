#pragma once

#include "services/gateway/tcp/socket.hpp"

#include <span>

namespace tickwire {

/// A non-blocking socket that Asio does not watch, so that its input does not wake the event loop. It is lent
/// to Asio for the rare waits that a ReadPoller does not cover.
class RawSocket {
public:
    explicit RawSocket(Socket socket) : lent_(std::move(socket)), descriptor_(lent_.release()) {}
    RawSocket(const RawSocket&) = delete;
    RawSocket& operator=(const RawSocket&) = delete;
    ~RawSocket();

    /// Returns how many bytes the kernel took. A failure aborts the connection.
    std::size_t send(std::span<const boost::asio::const_buffer> buffers);

    /// Ends the connection at once. The descriptor stays valid and becomes readable, so a poller finds its
    /// end.
    void abort();

    /// Registers the socket with Asio. If that fails, the result is closed, so that a wait on it fails.
    [[nodiscard]] Socket& lend();
    /// Undoes `lend`, and cancels Asio's waits.
    void take_back();
    /// Passes ownership to Asio, which then closes the socket. `send` stops working.
    [[nodiscard]] Socket& hand_to_asio();

    [[nodiscard]] bool is_open() const { return is_open_; }
    [[nodiscard]] int descriptor() const { return descriptor_; }
    [[nodiscard]] Executor executor() { return lent_.get_executor(); }

private:
    Socket lent_;
    /// -1 after `hand_to_asio`.
    int descriptor_;
    bool is_open_ = true;
};

}  // namespace tickwire
