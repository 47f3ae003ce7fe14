// The part of RoomOwner that turns a claim into a running room, or into a refusal.

#include "services/simulation/checkpoint/seal.hpp"
#include "services/simulation/cluster/room_owner.hpp"
#include "services/simulation/room/failure.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

void RoomOwner::handle_claim(Lease::Claim claim, TimePoint now) {
    if (!claim.refusal) return open(std::move(claim.stored), now);
    phase_ = Phase::over;
    switch (*claim.refusal) {
        case Lease::Refusal::owned:
            if (claim.owner == 0 || request_.is_forwarded()) return;
            request_.set_is_forwarded(true);
            return context_.bus.publish(subjects::summons(claim.owner), request_.SerializeAsString());
        case Lease::Refusal::newer_checkpoint:
            return context_.version_router.route(request_, claim.version, now);
        case Lease::Refusal::full: {
            v1::RoomMessage message;
            message.set_has_no_place(true);
            return publish(message);
        }
        case Lease::Refusal::not_found: {
            v1::RoomMessage message;
            *message.mutable_not_found() = request_.lookup();
            return publish(message);
        }
        case Lease::Refusal::too_many_saves:
            if (context_.log_budget->spend(now))
                notify("is refused: the store has reached --max-saves", true);
            return refuse(CloseCode::unavailable, "the server has too many saved rooms");
        case Lease::Refusal::store_failed:
            if (context_.log_budget->spend(now)) notify("could not be claimed: " + claim.error, true);
            // After any other failure, the gateway asks again.
            if (claim.is_lasting)
                refuse(CloseCode::unavailable, "the server cannot open rooms: " + claim.error);
            return;
    }
}

void RoomOwner::open(Lease::StoredRoom stored, TimePoint now, std::optional<std::string> failure) {
    const Room::Options options{.name = address_.room,
                                .rates = game_.rates.value_or(context_.options.rates),
                                .epoch = lease_.epoch(),
                                .ids = stored.ids,
                                .settings = stored.settings,
                                .max_message_bytes = context_.bus.max_payload_bytes(),
                                .limits = context_.options.room_limits,
                                .make_driver = context_.options.make_driver};
    if (stored.is_save || !stored.checkpoint.empty()) {
        if (!failure) failure = failure_of([&] { restore(stored, options, now); });
        if (failure) {
            room_.reset();
            ++context_.counters.checkpoints_unreadable;
            if (stored.is_save) return refuse_unreadable_save(*failure, now);
            notify("has a checkpoint that cannot be restored, and is kept as " +
                       lease_.preserve(std::move(stored.checkpoint)) + " in tickwire-unreadable: " + *failure,
                   true);
        }
    }
    if (room_ && room_->is_restoring()) {
        restoring_ = std::move(stored);
    } else {
        count_opening(stored, room_.has_value());
        if (!room_) {
            room_.emplace(game_, options, context_.counters, now);
            if (stored.creation) room_->repeat_creation(*stored.creation, now);
        }
    }
    if (handover_start_) room_->request_stop(*handover_start_);

    phase_ = Phase::running;
    schedule_.postpone(now);
    inbox_ = context_.bus.subscribe(subjects::to_room(address_),
                                    std::bind_front(&RoomOwner::handle_message, this));
    advance(now);
}

void RoomOwner::count_opening(const Lease::StoredRoom& stored, bool is_restored) {
    has_opened_ = true;
    if (!stored.was_open) return notify("opened");
    if (stored.is_save && room_->membership().roster().is_empty()) return notify("woken from its save");
    const char* how = !is_restored ? "restarted" : stored.was_handed_over ? "continued" : "rolled_back";
    ++context_.counters.takeovers[how];
    notify(std::string{"taken over: "} + how);
}

void RoomOwner::refuse_unreadable_save(const std::string& cause, TimePoint now) {
    if (context_.log_budget->spend(now))
        notify("is refused, since its save cannot be read. The save is kept: " + cause, true);
    refuse(CloseCode::refused, "the room's save cannot be read: " + cause);
    release({.intent = Lease::Contents::Intent::close}, now);
}

void RoomOwner::restore(Lease::StoredRoom& stored, Room::Options options, TimePoint now) {
    if (!stored.damage.empty()) throw std::runtime_error(stored.damage);
    v1::Checkpoint checkpoint = unseal(stored.checkpoint, context_.options.checkpoint_version);
    stored.was_handed_over = stored.was_handed_over && !checkpoint.is_behind();
    // A frame from before the last rollback or restart belongs to another timeline.
    if (request_.epoch() >= checkpoint.client_epoch() && request_.saved_frame() < max_checkpoint_frame)
        checkpoint.set_frame(std::max(checkpoint.frame(), request_.saved_frame()));
    options.saved_frame = static_cast<Frame>(checkpoint.frame());
    room_.emplace(game_, std::move(options), context_.counters, now);
    room_->restore(checkpoint, stored.was_handed_over, now);
}

}  // namespace tickwire
