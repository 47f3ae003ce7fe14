#include "clients/native/lobby/lobby_shell.hpp"

#include <boost/asio/post.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {

LobbyShell::LobbyShell(LobbyCore& core, const ServerUrl& server, Hooks hooks)
    : core_(core), hooks_(std::move(hooks)), dial_(websocket_dialer(io_, server)) {}

void LobbyShell::run(const std::stop_token& stop) {
    if (stop.stop_requested()) return core_.leave();
    const auto leave = [this] {
        core_.leave();
        poll();
    };
    const std::stop_callback cancel{stop, [&] { boost::asio::post(io_, leave); }};
    poll();
    io_.run();
}

void LobbyShell::handle_open() {
    try {
        hooks_.before_request();
    } catch (const std::exception& error) {
        transport_->close({CloseCode::normal, ""});
        return handle_close({CloseCode::lost, error.what()});
    }
    core_.handle_open(now());
    poll();
}

void LobbyShell::handle_message(std::string_view bytes) {
    core_.handle_message(bytes, now());
    poll();
}

void LobbyShell::handle_close(Closure closure) {
    transport_.reset();
    core_.handle_close(std::move(closure), now());
    poll();
}

void LobbyShell::poll() {
    while (auto command = core_.poll(now())) carry_out(*std::move(command));
    timer_.cancel();
    if (const std::optional<TimePoint> deadline = core_.deadline()) {
        timer_.expires_after(*deadline - now());
        timer_.async_wait([this](boost::system::error_code cancelled) {
            if (!cancelled) poll();
        });
    }
    hooks_.after_event();
}

void LobbyShell::carry_out(ClientCore::Command command) {
    if (std::holds_alternative<ClientCore::Connect>(command)) {
        transport_ = dial_(*this);
    } else if (auto* send = std::get_if<ClientCore::Send>(&command)) {
        transport_->send(std::move(send->bytes));
    } else {
        std::exchange(transport_, nullptr)->close(std::get<ClientCore::Disconnect>(command).closure);
    }
}

TimePoint LobbyShell::now() {
    using namespace std::chrono;
    const auto wall = duration_cast<Duration>(system_clock::now().time_since_epoch());
    const TimePoint steady = time_point_cast<Duration>(steady_clock::now());
    wall_lead_ = std::max(wall_lead_, wall - steady.time_since_epoch());
    return steady + wall_lead_;
}

}  // namespace tickwire
