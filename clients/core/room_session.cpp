#include "clients/core/room_session.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// Adds the owner-only values to the state, and returns the avatar with its exact ones.
std::optional<Entity> reveal_owned(State& state, const wire::Personal& personal) {
    std::optional<Entity> avatar;
    for (const Owned& owned : personal.owned) {
        const auto entity = std::ranges::find(state.entities, owned.id, &Entity::id);
        if (entity != state.entities.end() && reveal(*entity, owned) && owned.id == personal.avatar)
            avatar = *entity;
    }
    return avatar;
}

}  // namespace

RoomSession::Epoch::Epoch(std::uint64_t epoch, const RoomInfo& room)
    : number(epoch), decoder(room.schema), player(room) {}

RoomSession::RoomSession(RoomInfo room, const wire::Welcome& welcome, const ClientOptions& options)
    : room_(std::move(room)),
      epoch_(welcome.epoch, room_),
      controls_(room_.schema.input),
      interpolator_(room_.schema, room_.rates, options.smoothing, options.kind_smoothing) {
    handle_welcome(welcome);
}

void RoomSession::handle_welcome(const wire::Welcome& welcome) {
    room_.player = welcome.player;
    const bool is_new_epoch = welcome.epoch != epoch_.number;
    if (is_new_epoch) {
        epoch_ = Epoch{welcome.epoch, room_};
        interpolator_.reset();
        requests_.handle_new_epoch();
    }
    if (welcome.events_lost) requests_.handle_events_lost(epoch_.outbox.last_sent());
    token_ = welcome.resume_token;
    continuity_.handle_welcome(welcome, is_new_epoch);
    inbox_.handle_welcome(welcome, is_new_epoch);
    epoch_.player.resend();
    epoch_.outbox.resend();
    interest_.resend();
    owned_.resend();
}

bool RoomSession::handle_snapshot(const wire::Snapshot& snapshot, TimePoint now) {
    // The events are not sent again with the keyframe that follows a damaged delta.
    inbox_.handle_snapshot(snapshot, room_.schema, owned_);
    requests_.handle_answers(snapshot);
    epoch_.outbox.confirm(snapshot.personal.last_event_handled);

    if (!epoch_.decoder.decode(snapshot)) return false;
    State state = interest_.visible_state(epoch_.decoder, snapshot.personal.avatar);
    const std::optional<Entity> avatar = reveal_owned(state, snapshot.personal);
    if (interpolator_.push(std::move(state), now)) return false;

    avatar_ = snapshot.personal.avatar;
    epoch_.player.handle_snapshot(snapshot.personal, avatar ? &*avatar : nullptr, now);
    continuity_.handle_state(snapshot.frame, now);
    requests_.handle_state(snapshot.frame);
    return true;
}

std::optional<Error> RoomSession::request(RequestId id, const Record& args, TimePoint deadline) {
    const std::vector<RequestKind>& kinds = room_.schema.requests;
    const auto kind = std::ranges::find(kinds, args.kind(), &RequestKind::args);
    if (kind == kinds.end()) return Error{"the schema has no request like '" + args.kind().name() + "'"};
    if (requests_.is_full()) return Error{"256 requests are waiting for their answers already"};
    if (auto error = epoch_.outbox.add_request(args, static_cast<std::size_t>(kind - kinds.begin())))
        return error;
    requests_.add({id, epoch_.outbox.last_added(), kind->reply, deadline});
    return std::nullopt;
}

const Scene& RoomSession::draw(const Prediction& prediction, Duration round_trip, TimePoint now) {
    Scene& scene = interpolator_.sample(now);
    interest_.split_despawned(scene);
    continuity_.deliver_to(scene);
    inbox_.deliver_to(scene, false);
    owned_.draw_over(scene, room_.player);
    // Empty inputs would cost more than the uploads do, even at rest.
    const bool only_uploads = owned_.is_supported() && room_.schema.input.slots().empty();
    if (room_.player != 0 && !only_uploads &&
        epoch_.player.advance(scene, {controls_, prediction, round_trip}, now)) {
        ++corrections_;
    }
    controls_.handle_drawn(scene.time);
    return scene;
}

const Scene& RoomSession::draw_last(TimePoint now) {
    Scene& scene = interpolator_.sample(now);
    interest_.split_despawned(scene);
    continuity_.deliver_to(scene);
    inbox_.deliver_to(scene, true);
    return scene;
}

void RoomSession::write(wire::Update& update) {
    epoch_.player.write(update);
    epoch_.outbox.write(update);
    interest_.write(update);
}

}  // namespace tickwire
