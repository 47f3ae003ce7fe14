#include "proto/codec/protocol.hpp"
#include "services/testing/lockstep_client.hpp"

#include <tickwire/testing.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

void throw_if(const std::optional<Error>& error) {
    if (error) throw std::invalid_argument(error->message);
}

}  // namespace

const Entity* PlayerView::find(EntityId id) const {
    const auto found = std::ranges::lower_bound(entities, id, {}, &Entity::id);
    return found != entities.end() && found->id() == id ? &*found : nullptr;
}

struct TestPlayer::Impl final : LockstepClient {
    using LockstepClient::LockstepClient;

    /// For what only a player can do, who is connected or may yet resume.
    RoomSession& playing() {
        if (is_spectator()) throw std::invalid_argument("a spectator has no input, events or requests");
        if (closure() && !is_temporary(closure()->code))
            throw std::invalid_argument("the connection is closed: " + closure()->reason);
        return session();
    }

    RequestId last_request = 0;
};

TestPlayer::TestPlayer(TestRoom& room, std::unique_ptr<Impl> impl) : room_(room), impl_(std::move(impl)) {}

TestPlayer::~TestPlayer() = default;

void TestPlayer::set_input(const Record& input) {
    throw_if(impl_->playing().controls().hold(input));
}

void TestPlayer::press(std::string_view property) {
    throw_if(impl_->playing().controls().press(property));
}

void TestPlayer::send(const Record& event) {
    throw_if(impl_->playing().send(event));
}

Record TestPlayer::request(const Record& args, Duration timeout) {
    if (timeout <= Duration{} || timeout > std::chrono::hours{24})
        throw std::invalid_argument("a request's timeout must be above zero, and at most 24 hours");
    RoomSession& session = impl_->playing();
    const RequestId id = ++impl_->last_request;
    throw_if(session.request(id, args, impl_->now() + timeout));
    for (;;) {
        room_.step();
        session.requests().expire(impl_->now());
        for (RequestOutcome& outcome : session.requests().take_outcomes()) {
            if (outcome.id != id) continue;
            if (const auto* failure = std::get_if<RequestFailure>(&outcome.result))
                throw RequestError{failure->code, failure->message};
            return std::get<Record>(std::move(outcome.result));
        }
    }
}

void TestPlayer::set_camera(Vec2 place) {
    if (!std::isfinite(place.x) || !std::isfinite(place.y))
        throw std::invalid_argument("the camera's place is not finite");
    impl_->session().set_camera(place);
}

PlayerId TestPlayer::id() const {
    return impl_->session().room().player;
}

EntityId TestPlayer::avatar() const {
    return impl_->session().avatar();
}

const PlayerView& TestPlayer::view() const {
    return impl_->view();
}

std::vector<Record>& TestPlayer::events() {
    return impl_->events();
}

const std::optional<Closure>& TestPlayer::closure() const {
    return impl_->closure();
}

void TestPlayer::disconnect() {
    impl_->hang_up({CloseCode::lost, "the connection was lost"});
}

void TestPlayer::resume() {
    if (!closure()) misuse("the player is connected: call disconnect first");
    if (!is_temporary(closure()->code)) throw JoinError{*closure()};
    connect();
}

void TestPlayer::leave() {
    if (closure() && is_temporary(closure()->code))
        misuse("a player without a connection cannot leave: resume first, or step past the grace time");
    impl_->hang_up({CloseCode::normal, std::string{client_left_reason}});
}

const Record& TestPlayer::input() const {
    return impl_->playing().controls().held();
}

/// The gateway's own time limits end the wait.
void TestPlayer::connect() {
    impl_->connect();
    while (!impl_->has_state()) {
        if (closure()) throw JoinError{*closure()};
        room_.step();
    }
}

struct TestRoom::Impl {
    Impl(GameDefinition game, const TestRoomOptions& options) : server(std::move(game), options) {}

    /// First, since the gateway refers to them.
    std::vector<std::unique_ptr<TestPlayer>> players;
    LockstepServer server;
};

TestRoom::TestRoom(GameDefinition game, const TestRoomOptions& options)
    : impl_(std::make_unique<Impl>(std::move(game), options)) {}

TestRoom::~TestRoom() = default;

TestPlayer& TestRoom::join(const TestJoinOptions& options) {
    std::unique_ptr<TestPlayer> made{
        new TestPlayer{*this, std::make_unique<TestPlayer::Impl>(impl_->server, options)}};
    TestPlayer& player = *impl_->players.emplace_back(std::move(made));
    player.connect();
    return player;
}

void TestRoom::step(Frame frames) {
    if (frames < 0) misuse("a room cannot step backwards");
    for (; frames > 0; --frames) {
        impl_->server.prepare_frame();
        for (const auto& player : impl_->players) player->impl_->play_frame();
        impl_->server.run_frame();
    }
}

void TestRoom::step(Duration time) {
    if (time < Duration{}) misuse("a room cannot step backwards");
    const Rates rates = impl_->server.rates();
    const Frame whole = rates.whole_frames_in(time);
    step(rates.duration_of(whole) < time ? whole + 1 : whole);
}

World& TestRoom::world() {
    return impl_->server.world();
}

std::string TestRoom::save() {
    return impl_->server.save();
}

void TestRoom::restore(std::string_view saved) {
    impl_->server.restore(saved);
}

Game& TestRoom::rules() {
    return impl_->server.game();
}

}  // namespace tickwire
