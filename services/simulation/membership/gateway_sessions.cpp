#include "services/simulation/membership/gateway_sessions.hpp"

#include "services/bus/fragments.hpp"

#include <algorithm>
#include <stdexcept>
#include <utility>

namespace tickwire {

GatewaySessions::GatewaySessions(std::uint64_t epoch, std::size_t max_message_bytes, Frame saved_frame)
    : epoch_(epoch), max_message_bytes_(max_message_bytes), saved_frame_(saved_frame) {
    announce();
}

void GatewaySessions::announce() {
    v1::RoomMessage announcement;
    post(announcement);
}

GatewaySessions::Delivery GatewaySessions::receive(const v1::GatewayMessage& received, TimePoint now) {
    const v1::Parcel& parcel = received.parcel();
    auto session = sessions_.find(parcel.gateway());
    const std::uint64_t current = session == sessions_.end() ? 0 : session->second.channel.session();
    if (parcel.session() == 0 || parcel.session() < current) return {};

    const bool is_new = parcel.session() > current;
    if (is_new && (parcel.first() != 1 || parcel.received() != 0)) {
        v1::RoomMessage message;
        Channel{parcel.gateway(), parcel.session()}.write_ack(*message.add_parcels());
        message.mutable_parcels(0)->set_is_unknown(true);
        post(message);
        return {};
    }
    if (is_new) {
        session =
            sessions_.insert_or_assign(parcel.gateway(), Session{{parcel.gateway(), parcel.session()}}).first;
    }
    session->second.last_heard = now;
    session->second.wants_snapshots = received.wants_snapshots();
    return {is_new, session->second.channel.receive(parcel, now)};
}

std::optional<std::uint64_t> GatewaySessions::drop_lost_gateway(TimePoint now) {
    const auto lost = std::ranges::find_if(sessions_, [now](const auto& entry) {
        return now - entry.second.last_heard >= gateway_timeout || entry.second.channel.is_broken(now);
    });
    if (lost == sessions_.end()) return std::nullopt;
    return sessions_.extract(lost).key();
}

void GatewaySessions::reset_timeouts(TimePoint now) {
    for (auto& [gateway, session] : sessions_) {
        session.last_heard = now;
        session.channel.restart_ack_timeout(now);
    }
}

void GatewaySessions::reply(MemberKey member, v1::Reply reply) {
    reply.set_connection(member.connection);
    sessions_.at(member.gateway).channel.send(reply.SerializeAsString());
}

void GatewaySessions::broadcast(v1::RoomMessage& message, TimePoint now) {
    for (auto& [gateway, session] : sessions_) session.channel.write_ack(*message.add_parcels());
    write_parcels(now);
    post(message);
}

void GatewaySessions::send_last(v1::RoomMessage& message, TimePoint now) {
    if (message.ByteSizeLong() > Channel::max_unacked_bytes / 4) return broadcast(message, now);
    v1::Reply reply;
    message.SerializeToString(reply.mutable_last_message());
    const std::string bytes = reply.SerializeAsString();
    for (auto& [gateway, session] : sessions_) session.channel.send(bytes);
}

void GatewaySessions::send_heartbeat(v1::RoomMessage& message) {
    v1::Parcel& ack = *message.add_parcels();
    for (auto& [gateway, session] : sessions_) {
        session.channel.write_ack(ack);
        heartbeats_.push_back({gateway, serialize(message)});
    }
}

std::vector<std::string> GatewaySessions::take_messages(TimePoint now) {
    write_parcels(now);
    return std::exchange(outbox_, {});
}

bool GatewaySessions::is_settled() const {
    return std::ranges::all_of(sessions_,
                               [](const auto& entry) { return entry.second.channel.is_settled(); });
}

bool GatewaySessions::is_idle() const {
    return std::ranges::all_of(sessions_, [](const auto& entry) { return entry.second.channel.is_idle(); });
}

bool GatewaySessions::wants_snapshots() const {
    return std::ranges::any_of(sessions_, [](const auto& entry) { return entry.second.wants_snapshots; });
}

void GatewaySessions::write_parcels(TimePoint now) {
    for (auto& [gateway, session] : sessions_) {
        while (session.channel.is_due(now)) {
            v1::RoomMessage message;
            session.channel.write(*message.add_parcels(), now);
            post(message);
        }
    }
}

std::string GatewaySessions::serialize(v1::RoomMessage& message) const {
    message.set_epoch(epoch_);
    message.set_saved_frame(static_cast<std::uint64_t>(saved_frame_));
    return message.SerializeAsString();
}

void GatewaySessions::post(v1::RoomMessage& message) {
    std::string bytes = serialize(message);
    if (bytes.size() > max_room_message_bytes) {
        throw std::runtime_error("its state takes " + std::to_string(bytes.size()) +
                                 " bytes, and the limit is " + std::to_string(max_room_message_bytes));
    }
    if (bytes.size() <= max_message_bytes_) return outbox_.push_back(std::move(bytes));
    // Epochs count microseconds, so no two owners come to the same serial.
    add_fragments(bytes, epoch_ + ++messages_split_, max_message_bytes_, outbox_);
}

}  // namespace tickwire
