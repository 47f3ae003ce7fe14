#include "clients/core/room_session.hpp"

#include "clients/core/wire/translation.hpp"
#include "clients/interpolation/timeline/state_check.hpp"
#include "proto/codec/protocol.hpp"
#include "proto/model/ground.hpp"
#include "proto/model/sort.hpp"

#include <algorithm>
#include <limits>
#include <utility>

namespace tickwire {

RoomSession::Epoch::Epoch(const wire::Welcome& welcome, const RoomInfo& room)
    : number(welcome.epoch),
      decoder(room.schema),
      interest(room.schema.view),
      player(room, welcome.inputs_before),
      avatar_predictor(room.schema.input, room.rates),
      outbox(welcome.events_before) {}

RoomSession::RoomSession(RoomInfo room, const wire::Welcome& welcome, const ClientOptions& options)
    : options_(options),
      room_(std::move(room)),
      epoch_(welcome, room_),
      controls_(room_.schema.input),
      smoother_(room_.schema, room_.rates, options.smoothing, options.kind_smoothing) {
    handle_welcome(room_, welcome);
}

void RoomSession::handle_welcome(RoomInfo room, const wire::Welcome& welcome, bool starts_over) {
    continuity_.handle_welcome(welcome, welcome.epoch != epoch_.number);
    const bool is_new_epoch = starts_over || welcome.epoch != epoch_.number;
    if (world_ && (is_new_epoch || welcome.player != room_.player)) world_->start_over();
    if (room.schema != room_.schema || room.rates != room_.rates) handle_new_schema(std::move(room), welcome);
    room_.name = welcome.room;
    room_.player = welcome.player;
    if (is_new_epoch) {
        epoch_ = Epoch{welcome, room_};
        smoother_.reset();
        requests_.handle_new_epoch();
    }
    origin_ = {{welcome.first_entity, welcome.seed}, welcome.options};
    if (welcome.events_lost) requests_.handle_events_lost(epoch_.outbox.last_sent());
    token_ = welcome.resume_token;
    takeovers_ = welcome.takeovers;
    inbox_.handle_welcome(welcome, is_new_epoch);
    epoch_.player.resend();
    epoch_.outbox.resend();
    camera_.resend();
    controls_.resend_picture();
    rewinds_ = welcome.rewinds;
    owned_.resend();
}

void RoomSession::handle_new_schema(RoomInfo room, const wire::Welcome& welcome) {
    const Schema previous = std::exchange(room_, std::move(room)).schema;
    const Schema& schema = room_.schema;
    // Numbers go on, so what is unconfirmed is kept. All that follows from snapshots starts afresh.
    Epoch old = std::exchange(epoch_, Epoch{welcome, room_});
    epoch_.player = std::move(old.player);
    epoch_.player.handle_new_schema(previous.input, room_, welcome.inputs_before);
    epoch_.outbox = std::move(old.outbox);
    epoch_.outbox.handle_new_schema(previous, schema);
    controls_.handle_new_kind(schema.input);
    requests_.handle_new_schema(schema);
    owned_.handle_new_schema(schema);
    camera_.set_view(schema.view);
    if (world_) world_->start_over();
    is_smoother_outdated_ = true;
}

bool RoomSession::handle_snapshot(const wire::Snapshot& snapshot, Duration round_trip, TimePoint now) {
    // The events are not sent again with the keyframe that follows a damaged delta.
    inbox_.handle_snapshot(snapshot, room_.schema, owned_);
    requests_.handle_answers(snapshot);
    epoch_.outbox.confirm(snapshot.personal.last_event_handled);

    if (!epoch_.decoder.decode(snapshot)) return false;
    const wire::Personal& personal = snapshot.personal;
    const Vec2 center = camera_.follow(epoch_.decoder, personal.avatar, snapshot.at_rest);
    std::optional<StateChanges> changes = epoch_.interest.update(epoch_.decoder, personal, center);
    if (!changes) return true;
    changes->is_at_rest = snapshot.at_rest;
    avatar_ = personal.avatar;
    are_inputs_ignored_ = personal.ignores_inputs;
    if (!handle_changes(*std::move(changes), now)) return false;

    epoch_.player.handle_snapshot(snapshot.frame, personal, round_trip, now);
    epoch_.avatar_predictor.handle_snapshot(snapshot.frame, epoch_.interest.avatar());
    requests_.handle_state(snapshot.frame);
    return true;
}

void RoomSession::handle_unreadable() {
    inbox_.handle_loss();
    epoch_.decoder.handle_loss();
}

std::optional<Error> RoomSession::request(RequestId id, const Record& args, TimePoint deadline) {
    if (requests_.is_full()) return Error{"256 requests are waiting for their answers already"};
    if (auto error = epoch_.outbox.add(args, room_.schema, true)) return error;
    const RequestKind& kind = room_.schema.requests[sent_index(room_.schema, args.kind().name(), true)];
    requests_.add({id, epoch_.outbox.last_added(), kind, deadline});
    return std::nullopt;
}

const Scene& RoomSession::draw(const Prediction& prediction, Duration round_trip, TimePoint now) {
    if (prediction.world && !world_ && room_.player != 0)
        world_ = prediction.world->start({room_, smoother_, inbox_});
    if (rewinds_ && !is_smoother_outdated_ && !smoother_.is_scene_outdated())
        controls_.capture({smoother_, avatar_, prediction.world != nullptr});
    Scene& scene = smoother_.sample(now);
    owned_.draw_over(smoother_, room_.player);
    // Empty inputs serve only `apply_input`, `Player::seen` and prediction, and keep the room from sleeping.
    skips_inputs_ = room_.schema.input.slots().empty() &&
                    (owned_.is_supported() || (are_inputs_ignored_ && !prediction.step && !world_));
    if (skips_inputs_) epoch_.avatar_predictor.reset();
    if (room_.player != 0 && !skips_inputs_) play(prediction, round_trip, now);
    controls_.handle_drawn(smoother_.moment());
    continuity_.deliver_to(scene);
    inbox_.deliver_to(scene, smoother_.event_frame());
    return world_ ? world_->compose() : scene;
}

void RoomSession::play(const Prediction& prediction, Duration round_trip, TimePoint now) {
    if (world_) world_->use(prediction.world, origin_);
    if (prediction.world) epoch_.avatar_predictor.reset();
    Predictor& predictor = prediction.world ? *world_ : static_cast<Predictor&>(epoch_.avatar_predictor);
    if (epoch_.player.advance({controls_, predictor, prediction, round_trip}, now)) ++corrections_;
    epoch_.avatar_predictor.draw_over(smoother_);
}

void RoomSession::skip_to_end(TimePoint now) {
    std::optional<State> last = smoother_.newest();
    if (!last) return;
    shell_sort(last->entities, [](const Entity& entity) { return entity.id(); });
    smoother_.reset();
    smoother_.apply({.frame = last->frame,
                     .room = std::move(last->room),
                     .entities = std::move(last->entities),
                     .is_at_rest = true},
                    now);
}

const Scene& RoomSession::draw_last(TimePoint now) {
    Scene& scene = smoother_.sample(now);
    continuity_.deliver_to(scene);
    inbox_.deliver_to(scene, std::numeric_limits<Frame>::max());
    if (!world_) return scene;
    // The last scene shows how the room ended, and not what was predicted to follow.
    world_->use(nullptr, origin_);
    return world_->compose();
}

void RoomSession::listen(Listening listening) {
    inbox_.listen(listening.events);
    if (!listening.state) feed_.reset();
    if (listening.state && !feed_) feed_.emplace(smoother_.newest());
}

News RoomSession::take_news() {
    News news;
    if (feed_) feed_->move_to(news);
    inbox_.move_to(news);
    return news;
}

void RoomSession::write(wire::Update& update) {
    epoch_.player.write(update);
    epoch_.outbox.write(update);
    if (skips_inputs_ && !owned_.is_supported()) {
        for (wire::Event& event : update.events.items) event.seen = to_seen(smoother_.moment());
    }
    camera_.write(update);
}

bool RoomSession::handle_changes(StateChanges changes, TimePoint now) {
    const bool is_whole = keep_drawable(changes);
    if (!std::exchange(epoch_.has_state, true)) end_previous_epoch(changes);
    if (std::exchange(is_smoother_outdated_, false)) {
        smoother_.restart(room_.schema, room_.rates, options_.smoothing, options_.kind_smoothing);
        if (world_) world_->drop_entities();
    }
    continuity_.handle_state(changes.frame, changes.is_at_rest, now);
    if (feed_) feed_->add(changes);
    if (world_) world_->handle_snapshot(changes, epoch_.decoder, avatar_);
    smoother_.apply(std::move(changes), now);
    can_draw_ = true;
    return is_whole;
}

/// Makes an epoch's first changes replace all that came before.
void RoomSession::end_previous_epoch(StateChanges& first) const {
    if (!first.room) first.room.emplace(room_.schema.room);
    const std::optional<State> previous = smoother_.newest();
    if (!previous) return;
    const View& view = room_.schema.view;
    for (const Entity& entity : previous->entities) {
        if (!std::ranges::binary_search(first.entities, entity.id(), {}, &Entity::id))
            first.removed.push_back({entity.id(), view.radius == 0 || !ground_axes(entity.kind(), view)});
    }
}

}  // namespace tickwire
