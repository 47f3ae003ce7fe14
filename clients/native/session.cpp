#include "clients/native/session.hpp"

#include "clients/native/wire.hpp"

#include <tickwire/client.hpp>

#include <boost/asio/post.hpp>

namespace tickwire {

std::shared_ptr<Session> Session::start(boost::asio::io_context& io, Dialer dial, ClientOptions options) {
    auto session = std::make_shared<Session>(io, std::move(dial), std::move(options));
    session->poll_soon();
    return session;
}

Session::Session(boost::asio::io_context& io, Dialer dial, ClientOptions options)
    : linked_(std::move(options)), io_(io), dial_(std::move(dial)), timer_(io) {}

Session::~Session() {
    if (transport_) transport_->close({CloseCode::going_away, ""});
}

ClientStats Session::stats() const {
    const std::scoped_lock lock{mutex_};
    ClientStats stats = linked_.core().stats();
    stats.bytes_received = traffic_.bytes_received;
    return stats;
}

ConnectionState Session::wait_while_connecting(Duration timeout) const {
    std::unique_lock lock{mutex_};
    changed_.wait_for(lock, timeout,
                      [this] { return linked_.core().state() != ConnectionState::connecting; });
    return linked_.core().state();
}

void Session::handle_open() {
    const std::scoped_lock lock{mutex_};
    linked_.handle_open(Client::now());
    poll();
}

void Session::handle_message(std::string_view bytes) {
    std::optional<wire::ServerMessage> message = wire::decode(bytes);
    const std::scoped_lock lock{mutex_};
    traffic_.bytes_received += bytes.size();
    if (!message) return;
    linked_.handle_message(std::move(*message), Client::now());
    poll();
}

void Session::handle_close(Closure closure) {
    const std::scoped_lock lock{mutex_};
    transport_.reset();
    linked_.handle_close(std::move(closure), Client::now());
    poll();
}

void Session::poll_soon() {
    boost::asio::post(io_, [self = shared_from_this()] {
        const std::scoped_lock lock{self->mutex_};
        self->poll();
    });
}

void Session::poll() {
    while (const auto command = linked_.poll(Client::now())) carry_out(*command);
    wake_at(linked_.deadline());
    changed_.notify_all();
}

void Session::carry_out(const ClientCore::Command& command) {
    if (std::holds_alternative<ClientCore::Connect>(command)) {
        transport_ = dial_(*this);
    } else if (!transport_) {
        return;
    } else if (const auto* message = std::get_if<wire::ClientMessage>(&command)) {
        std::string bytes = wire::encode(*message);
        traffic_.bytes_sent += bytes.size();
        transport_->send(std::move(bytes));
    } else {
        std::exchange(transport_, nullptr)->close(std::get<ClientCore::Disconnect>(command).closure);
    }
}

void Session::wake_at(std::optional<TimePoint> deadline) {
    if (std::exchange(timer_deadline_, deadline) == deadline) return;
    timer_.cancel();
    if (!deadline) return;
    timer_.expires_at(*deadline);
    timer_.async_wait([weak = weak_from_this()](boost::system::error_code cancelled) {
        const std::shared_ptr<Session> self = weak.lock();
        if (cancelled || !self) return;
        const std::scoped_lock lock{self->mutex_};
        // A wait that had already expired cannot be cancelled, so a newer one may be pending by now.
        self->wake_at(std::nullopt);
        self->poll();
    });
}

}  // namespace tickwire
