#include "clients/native/wire.hpp"

#include "proto/mapping/mapping.hpp"

namespace tickwire::wire {
namespace {

void write(const Join& join, v1::ClientMessage& envelope) {
    v1::Join& message = *envelope.mutable_join();
    message.set_protocol_version(join.protocol_version);
    message.set_game(join.game);
    message.set_room(join.room);
    message.set_spectator(join.spectator);
}

void write(const Update& update, v1::ClientMessage& envelope) {
    v1::Update& message = *envelope.mutable_update();
    message.set_snapshots_received(update.snapshots_received);
    message.set_wants_keyframe(update.wants_keyframe);
    message.set_ping(update.ping);
    if (!update.inputs.empty()) message.mutable_inputs()->set_first(update.first_input);
    for (const Input& input : update.inputs) {
        to_proto(input.values, *message.mutable_inputs()->add_items()->mutable_values());
    }
}

Snapshot read(const v1::Snapshot& message) {
    Snapshot snapshot{.frame = static_cast<Frame>(message.frame()),
                      .checksum = message.checksum(),
                      .personal = {message.personal().avatar(), message.personal().last_input()}};
    for (const v1::Chunk& chunk : message.chunks()) {
        snapshot.chunks.push_back({chunk.id(), chunk.base_age(), chunk.data()});
    }
    return snapshot;
}

}  // namespace

std::string encode(const ClientMessage& message) {
    v1::ClientMessage envelope;
    std::visit([&](const auto& body) { write(body, envelope); }, message);
    return envelope.SerializeAsString();
}

std::optional<ServerMessage> decode(std::string_view bytes) {
    const auto message = parse<v1::ServerMessage>(bytes);
    if (!message) return Unreadable{};
    if (message->has_snapshot()) return read(message->snapshot());
    if (message->has_pong()) return Pong{message->pong().ping()};
    if (message->has_welcome()) return Welcome{from_proto(message->welcome()), message->welcome().epoch()};
    return std::nullopt;
}

}  // namespace tickwire::wire
