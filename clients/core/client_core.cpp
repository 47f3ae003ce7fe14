#include "clients/core/client_core.hpp"

#include "proto/codec/protocol.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// The keyframe may itself be damaged on its way.
constexpr Duration keyframe_patience = std::chrono::seconds{2};

}  // namespace

ClientCore::Epoch::Epoch(const RoomInfo& room) : decoder(room.schema), inputs(room.rates) {}

ClientCore::ClientCore(ClientOptions options) : options_(std::move(options)) {
    if (const auto error = check(options_.smoothing)) misuse(error->message);
    if (const auto error = check(options_.kind_smoothing)) misuse(error->message);
}

void ClientCore::handle_open(TimePoint now) {
    if (state_ == ConnectionState::closed) return;
    last_heard_ = now;
    command_ = wire::Join{protocol_version, options_.game, options_.room, options_.spectator};
}

void ClientCore::handle_message(wire::ServerMessage message, TimePoint now) {
    if (state_ == ConnectionState::closed) return;
    last_heard_ = now;
    std::visit([&](auto& body) { handle(std::move(body), now); }, message);
}

void ClientCore::handle_close(Closure closure, TimePoint /*now*/) {
    if (state_ == ConnectionState::closed) return;
    state_ = ConnectionState::closed;
    closure_ = std::move(closure);
    command_.reset();
}

std::optional<ClientCore::Command> ClientCore::poll(TimePoint now) {
    if (!last_heard_) last_heard_ = now;
    if (now - *last_heard_ >= silence_limit) disconnect({CloseCode::timed_out, "the server does not answer"});
    if (command_) return std::exchange(command_, std::nullopt);
    if (state_ == ConnectionState::joined && is_update_due(now)) return take_update(now);
    return std::nullopt;
}

std::optional<TimePoint> ClientCore::deadline() const {
    if (state_ == ConnectionState::closed || !last_heard_) return std::nullopt;
    const TimePoint give_up = *last_heard_ + silence_limit;
    return epoch_ ? std::min(give_up, epoch_->inputs.deadline().value_or(give_up)) : give_up;
}

std::optional<Error> ClientCore::set_input(const Record& input) {
    if (!room_) return Error{"there is no input to set before the room is joined"};
    if (options_.spectator) return Error{"a spectator has no input"};
    if (input.kind() != room_->schema.input)
        return Error{"the input's properties are not those of the schema"};
    if (const auto error = check(input)) return Error{"the input's " + error->message};
    input_ = input;
    return std::nullopt;
}

std::optional<Error> ClientCore::set_smoothing(const Smoothing& smoothing, std::vector<KindSmoothing> kinds) {
    if (auto error = check(smoothing)) return error;
    if (auto error = interpolator_ ? interpolator_->set_smoothing(smoothing, kinds) : check(kinds))
        return error;
    options_.smoothing = smoothing;
    options_.kind_smoothing = std::move(kinds);
    return std::nullopt;
}

const Scene& ClientCore::sample(TimePoint now) {
    if (!interpolator_) return empty_scene_;
    if (state_ == ConnectionState::joined && !options_.spectator) epoch_->inputs.advance(input_, now);
    return interpolator_->sample(now);
}

void ClientCore::leave() {
    disconnect({CloseCode::normal, "the client left"});
}

ClientStats ClientCore::stats() const {
    ClientStats stats = stats_;
    if (interpolator_) static_cast<SmoothingStats&>(stats) = interpolator_->stats();
    stats.round_trip = round_trip_.smoothed();
    return stats;
}

void ClientCore::handle(wire::Unreadable, TimePoint now) {
    if (!epoch_) {
        disconnect({CloseCode::malformed_message, "the server's answer is not a Tickwire message"});
        return;
    }
    // Nearly all messages are snapshots, and one that went uncounted would narrow the send window for good.
    ++stats_.snapshots;
    request_keyframe(now);
}

void ClientCore::handle(wire::Welcome welcome, TimePoint /*now*/) {
    RoomInfo& room = welcome.room;
    if (const auto error = room.rates.is_valid() ? check(room.schema) : Error{"the rates are out of range"}) {
        disconnect({CloseCode::malformed_message, "the server's Welcome is wrong: " + error->message});
        return;
    }
    if (!room_) {
        if (const auto error = check(options_.kind_smoothing, room.schema)) {
            disconnect({CloseCode::normal, error->message});
            return;
        }
        interpolator_.emplace(room.schema, room.rates, options_.smoothing, options_.kind_smoothing);
        input_ = Record{room.schema.input};
        room_ = std::move(room);
    } else if (room.schema == room_->schema && room.rates == room_->rates) {
        interpolator_->reset();
        room_->player = room.player;
    } else {
        disconnect({CloseCode::room_closed, "the room restarted with another version of the game"});
        return;
    }
    epoch_.emplace(*room_);
    avatar_ = 0;
    state_ = ConnectionState::joined;
}

void ClientCore::handle(const wire::Snapshot& snapshot, TimePoint now) {
    if (!epoch_) {
        disconnect({CloseCode::out_of_turn, "the server sent a snapshot before its Welcome"});
        return;
    }
    ++stats_.snapshots;
    std::optional<State> state = epoch_->decoder.decode(snapshot);
    if (!state || interpolator_->push(*std::move(state), now)) {
        request_keyframe(now);
        return;
    }
    keyframe_due_.reset();
    avatar_ = snapshot.personal.avatar;
    const Frame gap = snapshot.frame - epoch_->newest_frame.value_or(snapshot.frame);
    stats_.snapshots_skipped +=
        static_cast<std::uint64_t>(std::max<Frame>(gap / room_->rates.send_every - 1, 0));
    epoch_->newest_frame = snapshot.frame;
}

void ClientCore::handle(wire::Pong pong, TimePoint now) {
    round_trip_.handle_pong(pong.ping, now);
}

void ClientCore::request_keyframe(TimePoint now) {
    if (keyframe_due_ && now < *keyframe_due_) return;
    keyframe_due_ = now + keyframe_patience;
    wants_keyframe_ = true;
    ++stats_.keyframes_requested;
}

bool ClientCore::is_update_due(TimePoint now) const {
    // By count and not by a timer, which a hidden tab may run only once a minute.
    const auto unacknowledged = static_cast<std::int64_t>(stats_.snapshots - snapshots_acknowledged_);
    if (wants_keyframe_ || room_->rates.send_interval() * unacknowledged >= acknowledgement_interval)
        return true;
    const std::optional<TimePoint> inputs_due = epoch_->inputs.deadline();
    return inputs_due && *inputs_due <= now;
}

wire::Update ClientCore::take_update(TimePoint now) {
    snapshots_acknowledged_ = stats_.snapshots;
    wire::Update update{.snapshots_received = stats_.snapshots,
                        .wants_keyframe = std::exchange(wants_keyframe_, false),
                        .ping = round_trip_.take_ping(now)};
    epoch_->inputs.take(update, now);
    return update;
}

void ClientCore::disconnect(Closure closure) {
    if (state_ == ConnectionState::closed) return;
    state_ = ConnectionState::closed;
    closure_ = std::move(closure);
    command_ = Disconnect{closure_};
}

}  // namespace tickwire
