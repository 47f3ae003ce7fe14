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
    message.set_token(join.token);
    for (const auto& [name, value] : join.options) (*message.mutable_options())[name] = value;
    if (!join.resume) return;
    message.mutable_resume()->set_token(join.resume->token);
    message.mutable_resume()->set_epoch(join.resume->epoch);
    message.mutable_resume()->set_last_event(join.resume->last_event);
    message.mutable_resume()->set_attempt(join.resume->attempt);
}

void write(const Update& update, v1::ClientMessage& envelope) {
    v1::Update& message = *envelope.mutable_update();
    message.set_snapshots_received(update.snapshots_received);
    message.set_wants_keyframe(update.wants_keyframe);
    message.set_ping(update.ping);
    message.set_later_welcomes(update.later_welcomes);
    message.mutable_camera()->Add(update.camera.begin(), update.camera.end());
    if (!update.inputs.empty()) message.mutable_inputs()->set_first(update.first_input);
    for (const Input& input : update.inputs) {
        v1::Input& item = *message.mutable_inputs()->add_items();
        to_proto(input.values, *item.mutable_values());
        item.set_seen(input.seen);
    }
    if (!update.events.empty()) message.mutable_events()->set_first(update.first_event);
    for (const Event& event : update.events) {
        v1::Event& item = *message.mutable_events()->add_items();
        item.set_kind(event.kind);
        to_proto(event.values, *item.mutable_values());
    }
}

Welcome read(const v1::Welcome& message) {
    return {from_proto(message),  message.epoch(),       message.resume_token(),
            message.last_event(), message.events_lost(), message.restarted()};
}

Personal read(const v1::Personal& message) {
    Personal personal{message.avatar(), message.last_input(), message.spare_inputs(),
                      message.last_event_handled()};
    for (const v1::Owned& owned : message.owned()) personal.owned.push_back(from_proto(owned));
    return personal;
}

Snapshot read(const v1::Snapshot& message) {
    Snapshot snapshot{.frame = static_cast<Frame>(message.frame()),
                      .chunks = {message.chunks().begin(), message.chunks().end()},
                      .checksum = message.checksum(),
                      .personal = read(message.personal()),
                      .last_event = message.last_event(),
                      .base_age = message.base_age()};
    for (const v1::Event& event : message.events()) {
        snapshot.events.push_back(
            {event.kind(), from_proto(event.values()), static_cast<Frame>(event.frame())});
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
    if (message->has_welcome()) return read(message->welcome());
    return std::nullopt;
}

}  // namespace tickwire::wire
