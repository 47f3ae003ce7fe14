#include <tickwire/client.hpp>

#include "clients/native/dispatch.hpp"
#include "clients/native/owned_entity_impl.hpp"
#include "clients/native/session.hpp"
#include "clients/native/websocket.hpp"
#include "clients/rules/game_rules.hpp"

#include <boost/asio/executor_work_guard.hpp>

#include <atomic>
#include <exception>
#include <thread>

namespace tickwire {

namespace asio = boost::asio;

/// The order of the members matters: the thread is joined before the session goes.
struct Client::Impl {
    Impl(ServerUrl url, ClientOptions options)
        : session(Session::start(io, websocket_dialer(io, std::move(url)), std::move(options))) {}

    // NOLINTNEXTLINE(bugprone-exception-escape): leaving can fail only for want of memory.
    ~Impl() {
        session->update([](LinkedCore& linked) { linked.leave_at_once(now()); });
        keep_running.reset();
    }

    /// A step runs with the session locked, so a call from it would wait for ever.
    [[nodiscard]] Session& unlocked_session() const {
        if (stepping == std::this_thread::get_id()) misuse("a prediction step must not call the client");
        return *session;
    }

    /// Keeps exceptions out of the core, which is written without them.
    void guard(Prediction& prediction) {
        if (prediction.step) {
            prediction.step = [this, step = std::move(prediction.step)](Entity& avatar, const Record& input,
                                                                        StepInfo info) {
                // The core discards a step that yields another entity.
                if (!attempt([&] { step(avatar, input, info); })) avatar = {};
            };
        }
        if (prediction.on_misprediction) {
            prediction.on_misprediction =
                [this, report = std::move(prediction.on_misprediction)](const Misprediction& found) {
                    attempt([&] { report(found); });
                };
        }
        if (const auto* game = dynamic_cast<const GameSource*>(prediction.world.get())) {
            prediction.world = std::make_shared<GameSource>(
                game->create, [this](std::exception_ptr failure) { note_failure(std::move(failure)); });
        }
    }

    bool attempt(const auto& action) {
        try {
            action();
            return true;
        } catch (...) {
            note_failure(std::current_exception());
            return false;
        }
    }

    void note_failure(std::exception_ptr failure) {
        if (!step_failure) step_failure = std::move(failure);
    }

    /// The thread that is inside `sample`.
    std::atomic<std::thread::id> stepping;
    /// Only the thread that samples touches it.
    std::exception_ptr step_failure;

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
    return impl_->unlocked_session().wait_while_connecting(timeout) == ConnectionState::joined;
}

const Scene& Client::sample(TimePoint time) {
    if (impl_->step_failure) std::rethrow_exception(std::exchange(impl_->step_failure, nullptr));
    return impl_->unlocked_session().update([&](LinkedCore& linked) -> const Scene& {
        impl_->stepping = std::this_thread::get_id();
        const Scene& scene = linked.sample(time);
        impl_->stepping = std::thread::id{};
        return scene;
    });
}

bool Client::dispatch(const Listeners& listeners, Duration timeout) {
    const std::optional<News> news =
        impl_->unlocked_session().wait_for_news(listening_of(listeners), timeout);
    if (news) tell(listeners, *news);
    return news.has_value();
}

std::optional<Error> Client::set_input(const Record& input) {
    return impl_->unlocked_session().update(
        [&](LinkedCore& linked) { return linked.core().set_input(input); });
}

std::optional<Error> Client::press(std::string_view property) {
    return impl_->unlocked_session().update(
        [&](LinkedCore& linked) { return linked.core().press(property); });
}

std::optional<Error> Client::set_camera(Vec2 place) {
    return impl_->unlocked_session().update(
        [&](LinkedCore& linked) { return linked.core().set_camera(place); });
}

std::optional<Error> Client::send(const Record& event) {
    return impl_->unlocked_session().update([&](LinkedCore& linked) { return linked.core().send(event); });
}

std::future<Record> Client::request(const Record& args, Duration timeout) {
    return impl_->unlocked_session().request(args, timeout);
}

OwnedEntity Client::spawn(const Record& values, const UploadOptions& options) {
    return OwnedEntity{std::make_shared<OwnedEntity::Impl>(impl_->unlocked_session(), values, options)};
}

void Client::set_prediction(Prediction prediction) {
    impl_->guard(prediction);
    impl_->unlocked_session().update(
        [&](LinkedCore& linked) { linked.core().set_prediction(std::move(prediction)); });
}

std::optional<Error> Client::set_smoothing(const Smoothing& smoothing, std::vector<KindSmoothing> kinds) {
    return impl_->unlocked_session().update(
        [&](LinkedCore& linked) { return linked.core().set_smoothing(smoothing, std::move(kinds)); });
}

std::optional<Error> Client::set_network(const NetworkConditions& conditions) {
    return impl_->unlocked_session().update(
        [&](LinkedCore& linked) { return linked.set_network(conditions); });
}

std::string Client::seat() const {
    return impl_->unlocked_session().inspect(&ClientCore::seat);
}

std::future<bool> Client::leave() {
    return impl_->unlocked_session().leave();
}

void Client::suspend() {
    impl_->unlocked_session().update([](LinkedCore& linked) { linked.core().suspend(); });
}

ConnectionState Client::state() const {
    return impl_->unlocked_session().inspect(&ClientCore::state);
}

std::optional<RoomInfo> Client::room() const {
    return impl_->unlocked_session().inspect([](const ClientCore& core) {
        return core.room() != nullptr ? std::optional{*core.room()} : std::nullopt;
    });
}

EntityId Client::avatar() const {
    return impl_->unlocked_session().inspect(&ClientCore::avatar);
}

Closure Client::closure() const {
    return impl_->unlocked_session().inspect(&ClientCore::closure);
}

ClientStats Client::stats() const {
    return impl_->unlocked_session().inspect(&ClientCore::stats);
}

}  // namespace tickwire
