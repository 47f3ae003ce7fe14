#pragma once

#include "clients/native/websocket.hpp"

#include <boost/asio/steady_timer.hpp>

#include <random>

namespace tickwire {

/// A WebSocket that is given up when it falls silent, and can be opened again. It lives on the thread of its
/// event loop, and gives that loop no work once it has hung up.
class LobbySocket {
public:
    /// The loop and the listener must outlive this. The listener answers `handle_close` with `hang_up`.
    LobbySocket(boost::asio::io_context& io, const ServerUrl& server, Transport::Listener& listener)
        : timer_(io), dial_(websocket_dialer(io, server)), listener_(listener) {}

    /// The first message must come within `limit`.
    void connect(Duration limit);
    void send(std::string message) { transport_->send(std::move(message)); }
    /// Unless this is called again within `limit`, the listener is told that the connection has timed out.
    void expect_message_within(Duration limit);
    /// Also cancels a retry.
    void hang_up(const Closure& closure = {});
    /// Calls `retry` at a random moment, so that a dead gateway's clients do not all come back at once.
    void retry_within(Duration limit, std::function<void()> retry);

private:
    /// Replaces the previous action, even if that is due already.
    void after(Duration delay, std::function<void()> action);

    boost::asio::steady_timer timer_;
    std::uint64_t timer_serial_ = 0;
    std::random_device random_;
    Dialer dial_;
    Transport::Listener& listener_;
    std::shared_ptr<Transport> transport_;
};

}  // namespace tickwire
