#include "services/console/watch/room_mirror.hpp"

#include "proto/mapping/mapping.hpp"
#include "services/console/subjects.hpp"

#include <tickwire/v1/console.pb.h>

namespace tickwire {
namespace {

constexpr Duration inspection_interval = std::chrono::seconds{1};
constexpr std::size_t max_early_publications = 16;

}  // namespace

RoomMirror::RoomMirror(Bus& bus, RoomAddress address, std::uint64_t id)
    : bus_(bus),
      address_(std::move(address)),
      id_(id),
      room_messages_(bus.subscribe(subjects::from_room(address_),
                                   std::bind_front(&RoomMirror::handle_room_message, this))),
      inspections_(
          bus.subscribe(subjects::inspections(id), std::bind_front(&RoomMirror::handle_inspection, this))) {}

void RoomMirror::expect(std::uint64_t epoch, std::uint64_t published) {
    const bool is_behind = !state_ || epoch > state_->epoch ||
                           (epoch == state_->epoch && std::cmp_greater(published, state_->replica.frame()));
    needs_whole_state_ = needs_whole_state_ || is_behind;
}

void RoomMirror::advance(TimePoint now) {
    if (!needs_whole_state_ || now < next_request_) return;
    next_request_ = now + inspection_interval;
    v1::InspectionRequest request;
    request.set_watch(id_);
    request.set_game(address_.game);
    request.set_room(address_.room);
    request.set_serial(++requests_);
    bus_.publish(subjects::inspect, request.SerializeAsString());
}

void RoomMirror::handle_room_message(std::string_view payload, TimePoint now) {
    auto message = parse<v1::RoomMessage>(payload);
    if (message && message->has_fragment()) {
        const std::optional<std::string> joined = room_fragments_.add(message->fragment());
        message = joined ? parse<v1::RoomMessage>(*joined) : std::nullopt;
    }
    if (!message || apply(*message, now)) return;
    needs_whole_state_ = true;
    if (early_.size() == max_early_publications) early_.pop_front();
    early_.push_back(*std::move(message));
}

void RoomMirror::handle_inspection(std::string_view payload, TimePoint now) {
    const auto wrapper = parse<v1::RoomMessage>(payload);
    const auto joined = wrapper ? inspection_fragments_.add(wrapper->fragment()) : std::nullopt;
    const auto inspection = joined ? parse<v1::Inspection>(*joined) : std::nullopt;
    if (!inspection || !needs_whole_state_ || (state_ && inspection->epoch() < state_->epoch)) return;
    RoomInfo info = from_proto(inspection->welcome());
    if (check(info.schema)) return;
    auto state = std::make_unique<State>(std::move(info), inspection->epoch());
    if (!state->replica.apply(inspection->state())) return;

    state->meter.emplace(state->replica, now);
    state_ = std::move(state);
    ++version_;
    std::ranges::sort(early_, {}, [](const v1::RoomMessage& early) { return early.publication().frame(); });
    needs_whole_state_ = !std::ranges::all_of(
        std::exchange(early_, {}), [&](const v1::RoomMessage& early) { return apply(early, now); });
}

bool RoomMirror::apply(const v1::RoomMessage& message, TimePoint now) {
    if (!message.has_publication()) return true;
    if (!state_ || message.epoch() > state_->epoch) return false;
    const bool is_old = message.epoch() < state_->epoch ||
                        std::cmp_less_equal(message.publication().frame(), state_->replica.frame());
    if (is_old) return true;
    if (!state_->replica.apply(message.publication())) return false;
    state_->meter->update(now);
    ++version_;
    return true;
}

}  // namespace tickwire
