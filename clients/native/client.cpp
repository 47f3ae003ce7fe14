#include <tickwire/client.hpp>

#include "clients/native/session.hpp"
#include "clients/native/websocket.hpp"

#include <boost/asio/executor_work_guard.hpp>

#include <thread>

namespace tickwire {

namespace asio = boost::asio;

/// The order of the members matters: the thread is joined before the session goes.
struct Client::Impl {
    Impl(ServerUrl url, ClientOptions options)
        : session(Session::start(io, websocket_dialer(io, std::move(url)), std::move(options))) {}

    ~Impl() {
        session->update([](LinkedCore& linked) { linked.leave_at_once(now()); });
        keep_running.reset();
    }

    asio::io_context io{1};
    asio::executor_work_guard<asio::io_context::executor_type> keep_running{io.get_executor()};
    std::shared_ptr<Session> session;
    std::jthread thread{[this] { io.run(); }};
};

Client::Client(std::string_view url, ClientOptions options)
    : impl_(std::make_unique<Impl>(ServerUrl::from_base(url), std::move(options))) {}

Client::~Client() = default;
Client::Client(Client&&) noexcept = default;
Client& Client::operator=(Client&&) noexcept = default;

bool Client::wait_until_joined(Duration timeout) const {
    return impl_->session->wait_while_connecting(timeout) == ConnectionState::joined;
}

const Scene& Client::sample(TimePoint time) {
    return impl_->session->update([time](LinkedCore& linked) -> const Scene& { return linked.sample(time); });
}

std::optional<Error> Client::set_input(const Record& input) {
    return impl_->session->update([&](LinkedCore& linked) { return linked.core().set_input(input); });
}

std::optional<Error> Client::press(std::string_view property) {
    return impl_->session->update([&](LinkedCore& linked) { return linked.core().press(property); });
}

std::optional<Error> Client::send(const Record& event) {
    return impl_->session->update([&](LinkedCore& linked) { return linked.core().send(event); });
}

void Client::set_prediction(Prediction prediction) {
    impl_->session->update([&](LinkedCore& linked) { linked.core().set_prediction(std::move(prediction)); });
}

std::optional<Error> Client::set_smoothing(const Smoothing& smoothing, std::vector<KindSmoothing> kinds) {
    return impl_->session->update(
        [&](LinkedCore& linked) { return linked.core().set_smoothing(smoothing, std::move(kinds)); });
}

std::optional<Error> Client::set_network(const NetworkConditions& conditions) {
    return impl_->session->update([&](LinkedCore& linked) { return linked.set_network(conditions); });
}

ConnectionState Client::state() const {
    return impl_->session->inspect(&ClientCore::state);
}

std::optional<RoomInfo> Client::room() const {
    return impl_->session->inspect([](const ClientCore& core) {
        return core.room() != nullptr ? std::optional{*core.room()} : std::nullopt;
    });
}

EntityId Client::avatar() const {
    return impl_->session->inspect(&ClientCore::avatar);
}

Closure Client::closure() const {
    return impl_->session->inspect(&ClientCore::closure);
}

ClientStats Client::stats() const {
    return impl_->session->inspect(&ClientCore::stats);
}

}  // namespace tickwire
