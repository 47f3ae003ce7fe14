#include "clients/native/session.hpp"

#include <tickwire/client.hpp>

#include <boost/asio/post.hpp>

namespace tickwire {

std::shared_ptr<Session> Session::start(boost::asio::io_context& io, Dialer dial, ClientOptions options) {
    auto session = std::make_shared<Session>(io, std::move(dial), std::move(options));
    session->poll_soon();
    return session;
}

Session::Session(boost::asio::io_context& io, Dialer dial, ClientOptions options)
    : token_source_(options.token_source),
      linked_(std::move(options)),
      io_(io),
      dial_(std::move(dial)),
      timer_(io) {}

Session::~Session() {
    if (transport_) transport_->close({CloseCode::normal, ""});
}

ConnectionState Session::wait_while_connecting(Duration timeout) const {
    std::unique_lock lock{mutex_};
    changed_.wait_for(lock, timeout,
                      [this] { return linked_.core().state() != ConnectionState::connecting; });
    return linked_.core().state();
}

std::future<Record> Session::request(const Record& args, Duration timeout) {
    return update([&](LinkedCore& linked) {
        if (const auto error = linked.core().request(++last_request_, args, timeout, Client::now()))
            throw std::invalid_argument(error->message);
        return requests_[last_request_].get_future();
    });
}

std::future<bool> Session::leave() {
    return update([&](LinkedCore& linked) {
        linked.core().leave();
        return leaves_.emplace_back().get_future();
    });
}

std::optional<News> Session::wait_for_news(Listening listening, Duration timeout) {
    std::unique_lock lock{mutex_};
    ClientCore& core = linked_.core();
    core.listen(listening);
    // A longer wait would overflow the clock's nanoseconds.
    changed_.wait_for(lock, std::min<Duration>(timeout, std::chrono::years{1}),
                      [&] { return core.has_news() || core.state() == ConnectionState::closed; });
    if (!core.has_news() && core.state() == ConnectionState::closed) return std::nullopt;
    return core.take_news();
}

void Session::handle_open() {
    if (token_source_ && !renew_token()) return;
    const std::scoped_lock lock{mutex_};
    linked_.handle_open(Client::now());
    poll();
}

void Session::handle_message(std::string_view bytes) {
    const std::scoped_lock lock{mutex_};
    linked_.handle_message(bytes, Client::now());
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

bool Session::renew_token() {
    Closure failure{CloseCode::lost, "the token source failed"};
    try {
        std::string token = token_source_();
        const std::scoped_lock lock{mutex_};
        linked_.core().set_token(std::move(token));
        return true;
    } catch (const std::exception& error) {
        failure.reason += std::string{": "} + error.what();
    } catch (...) {  // NOLINT(bugprone-empty-catch): there is no cause to add.
    }
    transport_->close({CloseCode::normal, ""});
    handle_close(std::move(failure));
    return false;
}

void Session::poll() {
    while (auto command = linked_.poll(Client::now())) carry_out(*std::move(command));
    settle_requests();
    if (const std::optional<bool> were_handled = linked_.core().were_events_handled()) {
        for (std::promise<bool>& promise : std::exchange(leaves_, {})) promise.set_value(*were_handled);
    }
    wake_at(linked_.deadline());
    changed_.notify_all();
}

void Session::carry_out(ClientCore::Command command) {
    if (std::holds_alternative<ClientCore::Connect>(command)) {
        transport_ = dial_(*this);
    } else if (!transport_) {
        return;
    } else if (auto* send = std::get_if<ClientCore::Send>(&command)) {
        bytes_sent_ += send->bytes.size();
        transport_->send(std::move(send->bytes));
    } else {
        std::exchange(transport_, nullptr)->close(std::get<ClientCore::Disconnect>(command).closure);
    }
}

void Session::settle_requests() {
    for (RequestOutcome& outcome : linked_.core().take_outcomes()) {
        std::promise<Record> promise = std::move(requests_.extract(outcome.id).mapped());
        if (const auto* failure = std::get_if<RequestFailure>(&outcome.result)) {
            promise.set_exception(std::make_exception_ptr(RequestError{failure->code, failure->message}));
        } else {
            promise.set_value(std::get<Record>(std::move(outcome.result)));
        }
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
