#pragma once

#include "clients/lobby/lobby_core.hpp"
#include "clients/native/websocket.hpp"

#include <boost/asio/steady_timer.hpp>

#include <stop_token>

namespace tickwire {

/// Gives a LobbyCore a socket, a timer and an event loop.
class LobbyShell final : private Transport::Listener {
public:
    /// Both run within `run`.
    struct Hooks {
        /// Before each request. If it throws, that attempt to connect fails with the exception's message.
        std::function<void()> before_request = [] {};
        /// After anything has happened to the core.
        std::function<void()> after_event;
    };

    /// The core must outlive this.
    LobbyShell(LobbyCore& core, const ServerUrl& server, Hooks hooks);

    /// Blocks until the core has closed, and its socket too. A stop, from any thread, makes the core leave.
    void run(const std::stop_token& stop);

private:
    void handle_open() override;
    void handle_message(std::string_view bytes) override;
    void handle_close(Closure closure) override;

    void poll();
    void carry_out(ClientCore::Command command);
    /// Never goes back, and goes on while the machine sleeps, which the steady clock may not.
    [[nodiscard]] TimePoint now();

    LobbyCore& core_;
    Hooks hooks_;
    boost::asio::io_context io_;
    boost::asio::steady_timer timer_{io_};
    Dialer dial_;
    std::shared_ptr<Transport> transport_;
    /// The most by which the wall clock has been ahead of the steady one.
    Duration wall_lead_ = Duration::min();
};

}  // namespace tickwire
