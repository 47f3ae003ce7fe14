#include "clients/lobby/lobby_core.hpp"

#include "clients/core/netsim/mix.hpp"

#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

/// So that a dead gateway's clients do not all come back at once. Their clocks' readings differ.
Duration random_delay(Duration limit, TimePoint now) {
    const std::uint64_t bits = mix(static_cast<std::uint64_t>(now.time_since_epoch().count()));
    return Duration{1 + static_cast<Duration::rep>(bits % static_cast<std::uint64_t>(limit.count()))};
}

}  // namespace

void LobbyCore::handle_open(TimePoint now) {
    if (socket_ != Socket::opening) return;
    socket_ = Socket::open;
    // The machine may have slept since the `Connect`.
    if (is_outage_too_long(now)) return close(closure_);
    command_ = ClientCore::Send{next_request()};
}

void LobbyCore::handle_message(std::string_view bytes, TimePoint now) {
    if (socket_ != Socket::open) return;
    state_ = ConnectionState::joined;
    closure_ = {};
    last_answer_ = now;
    deadline_ = now + timing_.max_silence;
    try {
        handle_answer(bytes);
    } catch (const std::runtime_error& error) {
        close({CloseCode::malformed_message, error.what()});
    }
}

void LobbyCore::handle_close(Closure closure, TimePoint now) {
    if (socket_ == Socket::none) return;
    socket_ = Socket::none;
    command_.reset();
    retry_or_close(std::move(closure), now);
}

std::optional<ClientCore::Command> LobbyCore::poll(TimePoint now) {
    if (command_) return std::exchange(command_, std::nullopt);
    if (state_ == ConnectionState::closed || (deadline_ && now < *deadline_)) return std::nullopt;

    if (socket_ != Socket::none) {
        const Closure silence{CloseCode::timed_out, "no answer in time"};
        drop_socket(silence);
        retry_or_close(silence, now);
    } else if (is_outage_too_long(now)) {
        close(closure_);
    } else {
        connect(now);
    }
    return std::exchange(command_, std::nullopt);
}

void LobbyCore::leave() {
    if (state_ != ConnectionState::closed) close({CloseCode::normal, ""});
}

void LobbyCore::connect(TimePoint now) {
    if (state_ == ConnectionState::connecting) last_answer_ = now;
    socket_ = Socket::opening;
    command_ = ClientCore::Connect{};
    deadline_ = now + timing_.first_answer;
}

void LobbyCore::drop_socket(const Closure& closure) {
    if (std::exchange(socket_, Socket::none) == Socket::none) return;
    // WebSocket forbids sending `lost`.
    command_ =
        ClientCore::Disconnect{closure.code == CloseCode::lost ? Closure{CloseCode::normal, ""} : closure};
}

void LobbyCore::close(Closure closure) {
    drop_socket(closure);
    state_ = ConnectionState::closed;
    closure_ = std::move(closure);
    deadline_.reset();
}

void LobbyCore::retry_or_close(Closure closure, TimePoint now) {
    const bool is_first = state_ == ConnectionState::connecting;
    if (!is_temporary(closure.code) || (is_first && !retries_first_failure(closure.code)))
        return close(std::move(closure));
    state_ = ConnectionState::reconnecting;
    closure_ = std::move(closure);
    deadline_ = now + random_delay(timing_.max_retry_delay, now);
}

bool LobbyCore::is_outage_too_long(TimePoint now) const {
    return state_ == ConnectionState::reconnecting && now - last_answer_ > timing_.max_outage;
}

}  // namespace tickwire
