#include "services/gateway/rooms/room_link.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/bus/activity.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

using namespace std::chrono_literals;

constexpr Duration keepalive_interval = 500ms;
/// If a heartbeat is this late, the keepalive that would answer it goes by itself.
constexpr Duration max_heartbeat_delay = 200ms;
constexpr Duration state_request_interval = 100ms;
constexpr Duration min_repeat_interval = 200ms;
constexpr Duration max_repeat_interval = 3s;
constexpr Duration repeat_interval_per_link = 2ms;
/// How long past its send interval a room may send nothing before it counts as silent.
constexpr Duration max_silence = 500ms;
constexpr std::size_t max_reused_item_bytes = 256;

}  // namespace

RoomLink::RoomLink(Context& context, RoomAddress address, Listener& listener)
    : context_(context),
      address_(std::move(address)),
      subject_(subjects::to_room(address_)),
      listener_(listener),
      channel_(context.gateway_id, ++context.last_session),
      subscription_(context.bus.subscribe(subjects::from_room(address_),
                                          std::bind_front(&RoomLink::handle_message, this))) {}

RoomLink::~RoomLink() {
    stop_waiting();
}

void RoomLink::stop_waiting() {
    if (std::exchange(last_owner_request_, {})) --context_.waiting_links;
}

Duration RoomLink::repeat_interval(TimePoint now) const {
    // Rooms that are slow to open, or paused, are waiting for the store or the CPU. If thousands were each
    // asked for five times a second, the repeats would delay the heartbeats, and so keep the rooms paused for
    // good.
    const Duration interval = repeat_interval_per_link * context_.waiting_links;
    if (interval <= min_repeat_interval || context_.directory.is_takeover_due(now))
        return min_repeat_interval;
    return std::min(interval, max_repeat_interval);
}

void RoomLink::send(const v1::Request& request) {
    request.SerializeToString(&context_.request_bytes);
    channel_.send(context_.request_bytes);
}

void RoomLink::ask_for_whole_state(TimePoint now) {
    if (now < next_state_request_) return;
    next_state_request_ = now + send_interval_ + state_request_interval;
    wants_whole_state_ = true;
    next_keepalive_ = {};
}

void RoomLink::set_wants_snapshots(bool wants_snapshots) {
    // A few publications too many do no harm, so the end of the wish waits for a message that goes anyway.
    if (!std::exchange(wants_snapshots_, wants_snapshots) && wants_snapshots) next_keepalive_ = {};
}

void RoomLink::flush(TimePoint now) {
    if (channel_.is_broken(now)) start_session(now);
    if (epoch_ == 0 && !channel_.has_unsent() && now - last_sent_ < repeat_interval(now)) return;
    while (channel_.is_due(now) || wants_events_after_ || (has_owner_ && now >= next_keepalive_)) {
        last_sent_ = now;
        next_keepalive_ = now + keepalive_interval;
        context_.bus.publish(subject_, write_packet(now));
    }
}

void RoomLink::handle_heartbeat(std::uint64_t simulation, std::string_view payload, TimePoint now) {
    // A former owner is answered too, since the answer's epoch tells it that it has lost the room.
    if (handle_message(payload, now)) next_keepalive_ = now + rest_heartbeat_interval + max_heartbeat_delay;
    if (has_owner_) context_.keepalives.add(simulation, address_, write_packet(now));
}

std::string RoomLink::write_packet(TimePoint now) {
    v1::GatewayMessage& message = context_.outgoing;
    message.set_epoch(has_owner_ ? epoch_ : 0);
    message.set_wants_whole_state(std::exchange(wants_whole_state_, false));
    message.set_wants_snapshots(wants_snapshots_);
    channel_.write(*message.mutable_parcel(), now);
    if (const auto number = std::exchange(wants_events_after_, {})) message.set_wants_events_after(*number);
    std::string bytes = message.SerializeAsString();

    // A cleared packet keeps its items' memory, which is worth keeping only while they are small.
    const auto is_large = [](const std::string& item) { return item.size() > max_reused_item_bytes; };
    std::ranges::any_of(message.parcel().items(), is_large) ? message.clear_parcel()
                                                            : message.mutable_parcel()->Clear();
    message.clear_wants_events_after();
    return bytes;
}

bool RoomLink::is_silent(TimePoint now) const {
    return !has_owner_ ||
           now - last_heard_ > (is_at_rest_ ? rest_heartbeat_interval : send_interval_) + max_silence;
}

void RoomLink::request_owner(TimePoint now, bool must_exist) {
    if (last_owner_request_ && now - *last_owner_request_ < repeat_interval(now)) return;
    const auto simulation = context_.directory.choose_simulation(address_.game, now);
    if (!simulation) return;
    if (!std::exchange(last_owner_request_, now)) ++context_.waiting_links;
    v1::Summons summons;
    summons.set_game(address_.game);
    summons.set_room(address_.room);
    summons.set_epoch(epoch_);
    summons.set_saved_frame(saved_frame_);
    if (must_exist) {
        summons.mutable_lookup()->set_gateway(context_.gateway_id);
        summons.mutable_lookup()->set_sent_at(now.time_since_epoch().count());
    }
    context_.bus.publish(subjects::summons(*simulation), summons.SerializeAsString());
}

bool RoomLink::handle_message(std::string_view payload, TimePoint now) {
    auto* message = context_.from_rooms.parse<v1::RoomMessage>(payload);
    if (message != nullptr && message->has_fragment()) {
        const std::optional<std::string> joined = fragments_.add(message->fragment());
        message = joined ? context_.from_rooms.parse<v1::RoomMessage>(*joined) : nullptr;
    }
    if (message == nullptr) return false;
    if (message->has_refusal() && is_silent(now)) {
        const v1::Dismissal& refusal = message->refusal();
        listener_.handle_refusal({static_cast<CloseCode>(refusal.code()), refusal.reason()}, now);
    } else if (message->needs_newer_simulation() && is_silent(now)) {
        listener_.handle_refusal(
            {CloseCode::unavailable, "the room was saved by a newer version of the server"}, now);
    } else if (message->has_no_place() && !has_owner_) {
        listener_.handle_refusal({CloseCode::unavailable, "the server has too many rooms"}, now);
    } else if (message->has_not_found() && message->not_found().gateway() == context_.gateway_id &&
               is_silent(now)) {
        listener_.handle_not_found(TimePoint{Duration{message->not_found().sent_at()}}, now);
        // Nobody would ack the requests of those who were turned away.
        stop_waiting();
        start_session(now);
    }
    if (message->epoch() < epoch_ || (message->epoch() == epoch_ && !has_owner_)) return false;

    stop_waiting();
    last_heard_ = now;
    saved_frame_ = message->saved_frame();
    const bool is_new_owner = std::exchange(epoch_, message->epoch()) != message->epoch();
    const bool had_owner = std::exchange(has_owner_, !message->vacated());
    if (message->vacated() || (is_new_owner && had_owner)) {
        start_session(now);
    } else if (is_new_owner) {
        channel_.resend();
    }
    for (const v1::Parcel& packet : message->parcels()) handle_packet(packet, now);
    if (message->has_publication() || message->has_rest())
        is_at_rest_ = message->has_rest() || message->publication().is_last();
    if (message->has_events()) listener_.handle_room_update(*message, now);
    flush(now);
    return true;
}

void RoomLink::handle_packet(const v1::Parcel& packet, TimePoint now) {
    if (packet.gateway() != context_.gateway_id || packet.session() != channel_.session()) return;
    if (packet.is_unknown()) {
        // If nothing was ever acked, the session's first packet was lost, and the channel will resend it.
        if (channel_.has_been_acked()) start_session(now);
        return;
    }
    for (const std::string* item : channel_.receive(packet, now)) {
        if (const auto reply = parse<v1::Reply>(*item)) listener_.handle_reply(*reply, now);
    }
}

void RoomLink::start_session(TimePoint now) {
    channel_ = Channel{context_.gateway_id, ++context_.last_session};
    wants_events_after_.reset();
    is_at_rest_ = false;
    listener_.handle_new_session(now);
}

}  // namespace tickwire
