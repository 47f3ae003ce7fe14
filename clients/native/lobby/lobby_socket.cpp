#include "clients/native/lobby/lobby_socket.hpp"

#include <utility>

namespace tickwire {

void LobbySocket::connect(Duration limit) {
    transport_ = dial_(listener_);
    expect_message_within(limit);
}

void LobbySocket::expect_message_within(Duration limit) {
    after(limit, [this] { listener_.handle_close({CloseCode::timed_out, "no answer in time"}); });
}

void LobbySocket::hang_up(const Closure& closure) {
    ++timer_serial_;
    timer_.cancel();
    if (transport_) std::exchange(transport_, nullptr)->close(closure);
}

void LobbySocket::retry_within(Duration limit, std::function<void()> retry) {
    after(Duration{std::uniform_int_distribution<Duration::rep>{0, limit.count()}(random_)},
          std::move(retry));
}

void LobbySocket::after(Duration delay, std::function<void()> action) {
    timer_.expires_after(delay);
    timer_.async_wait([this, serial = ++timer_serial_, action = std::move(action)](const auto& /*error*/) {
        if (serial == timer_serial_) action();
    });
}

}  // namespace tickwire
