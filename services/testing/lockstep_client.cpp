#include "services/testing/lockstep_client.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/model/predicted.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

LockstepClient::LockstepClient(LockstepServer& server, const TestJoinOptions& options)
    : server_(server), options_{.spectator = options.spectator, .token = server.issue_token(options.claims)} {
    for (const auto& [name, value] : options.options) options_.join_options.push_back({name, value});
}

void LockstepClient::connect() {
    server_.run_commands();
    // A server would open another room of the same name.
    if (server_.lifecycle().phase() != Lifecycle::Phase::open) {
        close(server_.lifecycle().closure());
        throw JoinError{*closure_};
    }
    closure_.reset();
    connection_ = {.id = server_.gateway().handle_open(*this, now())};
    wire::Join join{.protocol_version = protocol_version,
                    .game = server_.address().game,
                    .room = server_.address().room,
                    .spectator = options_.spectator,
                    .options = options_.join_options,
                    .token = options_.token,
                    .capabilities = capability::all};
    if (session_) join.resume = session_->resume(++resumes_);
    server_.gateway().handle_message(connection_.id, wire::encode(std::move(join)), now());
    server_.deliver();
}

void LockstepClient::hang_up(const Closure& closure) {
    if (closure_) return;
    if (closure.code != CloseCode::lost) write({});
    server_.gateway().handle_close(connection_.id, closure.code, now());
    close(closure);
    server_.deliver();
}

void LockstepClient::play_frame() {
    if (closure_ || connection_.welcomes == 0) return;
    if (options_.spectator) return write({});
    const Frame stamp = has_predicted_entities(session_->room().schema) ? server_.world().frame() + 1 : 0;
    write({++last_input_, {session().controls().take(stamp)}});
}

RoomSession& LockstepClient::session() {
    // The player always looks at the present, even while no snapshot comes because nothing changes.
    session_->controls().handle_drawn({server_.world().frame()});
    return *session_;
}

const PlayerView& LockstepClient::view() {
    if (view_) return *view_;
    State state = session_->smoother().newest().value();
    std::ranges::sort(state.entities, {}, &Entity::id);
    return view_.emplace(PlayerView{std::move(state.room), std::move(state.entities)});
}

void LockstepClient::send(std::span<const std::string_view> parts) {
    std::string bytes;
    for (const std::string_view part : parts) bytes += part;
    wire::ServerMessage message = wire::decode(bytes).value();
    if (const auto* welcome = std::get_if<wire::Welcome>(&message)) handle(*welcome);
    if (auto* snapshot = std::get_if<wire::Snapshot>(&message)) handle(*snapshot);
}

void LockstepClient::close(const Closure& closure) {
    closure_ = closure;
    if (session_ && !is_temporary(closure.code)) session_->requests().handle_close(closure);
}

void LockstepClient::handle(const wire::Welcome& welcome) {
    ++connection_.welcomes;
    last_input_ = welcome.inputs_before;
    if (session_) return session_->handle_welcome(welcome.room_info(), welcome);
    session_.emplace(welcome.room_info(), welcome, options_);
    session_->listen({.events = true});
}

void LockstepClient::handle(wire::Snapshot& snapshot) {
    ++connection_.snapshots;
    connection_.unpacker.unpack(snapshot);
    connection_.has_state |= session_->handle_snapshot(snapshot, {}, now());
    view_.reset();
    for (Record& event : session_->take_news().events) events_.push_back(std::move(event));
}

void LockstepClient::write(wire::Batch<wire::Input> inputs) {
    do {
        wire::Update update{.snapshots_received = connection_.snapshots,
                            .later_welcomes = connection_.welcomes - 1};
        session_->write(update);
        update.inputs = std::exchange(inputs, {});
        connection_.packer.pack(update);
        server_.gateway().handle_message(connection_.id, wire::encode(std::move(update)), now());
    } while (session_->has_unsent());
}

}  // namespace tickwire
