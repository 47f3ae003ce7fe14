#include "services/simulation/room.hpp"

#include <tickwire/limits.hpp>

#include <stdexcept>
#include <utility>

namespace tickwire {

v1::RoomMessage make_dismissal(const v1::MemberId* member, const Closure& closure) {
    v1::RoomMessage message;
    v1::Dismissal& dismissal = *message.mutable_dismissal();
    if (member != nullptr) *dismissal.mutable_member() = *member;
    dismissal.set_code(static_cast<std::uint32_t>(closure.code));
    dismissal.set_reason(closure.reason);
    return message;
}

Room::Room(const GameDefinition& definition, Options options, SimulationStats& counters, TimePoint now)
    : definition_(definition),
      options_(std::move(options)),
      counters_(counters),
      step_(options_.rates, now) {}

void Room::guard(const auto& action) {
    try {
        action();
        return;
    } catch (const std::exception& error) {
        failure_ = error.what();
    } catch (...) {
        failure_ = "it threw something that is no std::exception";
    }
    // The exception's text may hold things that players should not see.
    send(make_dismissal(nullptr, {CloseCode::room_closed, "the game failed; the server's log says why"}));
    members_.clear();
}

void Room::handle(const v1::DoorMessage& message) {
    guard([&] {
        if (message.has_enter()) enter(message.member(), message.enter());
        if (message.has_leave()) leave(message.member());
    });
}

void Room::handle(const v1::MemberMessage& message) {
    const auto member = members_.find(key_of(message.member()));
    if (member != members_.end() && member->second != 0)
        runner_->handle_inputs(member->second, message.inputs());
}

void Room::advance(TimePoint now) {
    const FixedStep::Due due = step_.advance(now);
    counters_.ticks_dropped += static_cast<std::uint64_t>(due.dropped);
    guard([&] {
        for (Frame frame = due.first; frame <= due.last; ++frame) {
            runner_->tick(frame);
            ++counters_.ticks;
            publish_if_due(frame);
        }
    });
}

void Room::enter(const v1::MemberId& member, const v1::DoorMessage::Enter& request) {
    if (const auto known = members_.find(key_of(member)); known != members_.end()) {
        welcome(member, known->second);
        return;
    }
    if (!request.spectator() && player_count() >= definition_.capacity) {
        send(make_dismissal(&member, {CloseCode::room_full, "room '" + options_.name + "' is full"}));
        return;
    }
    if (!runner_) runner_.emplace(definition_, options_.rates, counters_);
    const PlayerId player = request.spectator() ? 0 : ++last_player_;
    members_.emplace(key_of(member), player);
    if (player != 0) runner_->join(player);
    welcome(member, player);
    publish_if_due(0);
}

void Room::leave(const v1::MemberId& member) {
    const auto node = members_.extract(key_of(member));
    if (node && node.mapped() != 0) runner_->leave(node.mapped());
}

void Room::welcome(const v1::MemberId& member, PlayerId player) {
    v1::RoomMessage message;
    *message.mutable_admission()->mutable_member() = member;
    v1::Welcome& welcome = *message.mutable_admission()->mutable_welcome();
    to_proto({options_.name, definition_.schema, options_.rates, player}, welcome);
    welcome.set_epoch(options_.epoch);
    send(std::move(message));
}

void Room::publish_if_due(Frame frame) {
    if (frame < next_publication_) return;
    next_publication_ = frame - frame % options_.rates.send_every + options_.rates.send_every;

    v1::RoomMessage message;
    v1::Publication& publication = *message.mutable_publication();
    runner_->write_state(*publication.mutable_state());
    for (const auto& [key, player] : members_) {
        if (player == 0) continue;
        v1::Publication::Seat& seat = *publication.add_seats();
        seat.mutable_member()->set_gateway(key.first);
        seat.mutable_member()->set_connection(key.second);
        runner_->write_personal(player, *seat.mutable_personal());
    }
    if (const std::size_t size = message.ByteSizeLong(); size > limits::state_bytes) {
        throw std::runtime_error("the state takes " + std::to_string(size) + " bytes, and the limit is " +
                                 std::to_string(limits::state_bytes));
    }
    send(std::move(message));
}

void Room::send(v1::RoomMessage message) {
    message.set_epoch(options_.epoch);
    outbox_.push_back(message.SerializeAsString());
}

}  // namespace tickwire
