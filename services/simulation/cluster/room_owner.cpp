#include "services/simulation/cluster/room_owner.hpp"

#include "proto/mapping/transient.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

using Intent = Lease::Contents::Intent;

}  // namespace

RoomOwner::RoomOwner(RoomOwnerContext& context, const GameDefinition& game, v1::Summons request,
                     std::uint64_t min_epoch, bool has_space)
    : context_(context),
      game_(game),
      request_(std::move(request)),
      address_{request_.game(), request_.room()},
      subject_(subjects::from_room(address_)),
      lease_(context.store, context.detector, address_,
             {context.options.id, context.options.checkpoint_version, game.persistent,
              context.options.max_saves, request_.has_lookup()}),
      asked_generation_(context.detector.generation()),
      confirmed_generation_(asked_generation_) {
    lease_.claim(min_epoch, has_space, [this](Lease::Claim claim, TimePoint now) {
        handle_claim(std::move(claim), now);
        context_.reschedule(*this);
    });
}

void RoomOwner::advance(TimePoint now) {
    if (phase_ == Phase::running) {
        const bool was_paused = std::exchange(is_paused_, !may_run(now));
        if (is_paused_ && context_.detector.is_connected(now) &&
            asked_generation_ != context_.detector.generation())
            schedule_.force_write(now);
        if (!is_paused_ && was_paused) room_->reset_gateway_timeouts(now);
        if (!is_paused_) {
            // First, so that the heartbeat of a sleeping room carries the result.
            write_lease_if_due(now);
            room_->advance(now);
            flush(now);
        }
    }
    write_lease_if_due(now);
}

TimePoint RoomOwner::deadline() const {
    if (phase_ == Phase::over) return {};
    const TimePoint write = lease_.is_busy() ? TimePoint::max() : schedule_.deadline();
    return room_ && !is_paused_ ? std::min(write, room_->deadline()) : write;
}

void RoomOwner::hand_over(TimePoint now) {
    handover_start_ = now;
    if (room_) room_->request_stop(now);
}

void RoomOwner::handle_summons() const {
    if (phase_ == Phase::releasing && unwritten_.is_save && checkpoint_failure_)
        refuse(CloseCode::unavailable, "the room cannot be saved: " + *checkpoint_failure_);
}

void RoomOwner::drive(const std::function<void()>& action, TimePoint now) {
    if (!room_) return;
    room_->drive(action, now);
    if (may_run(now)) flush(now);
}

void RoomOwner::handle_message(std::string_view payload, TimePoint now) {
    Transient<v1::GatewayMessage> message;
    if (!message.parse(payload) || is_paused_ || !may_run(now)) return;
    // The store has lost the lease, and another simulation has claimed the room.
    if (message->epoch() > lease_.epoch() && !lease_.is_busy()) schedule_.force_write(now);
    room_->handle(*message, now);
    flush(now);
    context_.reschedule(*this);
}

void RoomOwner::flush(TimePoint now) {
    if (restoring_ && room_->is_restoring() && room_->lifecycle().phase() == Lifecycle::Phase::failed)
        return open(*std::exchange(restoring_, {}), now, room_->lifecycle().failure());
    if (restoring_ && !room_->is_restoring()) count_opening(*std::exchange(restoring_, {}), true);
    for (std::string& message : room_->take_messages(now)) context_.bus.publish(subject_, std::move(message));
    for (auto& [gateway, message] : room_->take_heartbeats())
        context_.heartbeats.add(gateway, address_, std::move(message));
    for (command::Job& job : room_->take_jobs()) start_job(std::move(job));
    if (const auto warning = room_->take_warning()) notify("sends a changed value: " + *warning, true);
    const std::uint64_t changes = room_->change_count();
    if (std::exchange(changes_seen_, changes) != changes) schedule_.handle_seat_change(now);

    const Lifecycle& lifecycle = room_->lifecycle();
    if (room_->is_over()) {
        const bool has_failed = lifecycle.phase() == Lifecycle::Phase::failed;
        const char* how = lifecycle.is_discarded() ? "deleted" : "closed";
        notify(has_failed ? "failed: " + lifecycle.failure() : how, has_failed);
        release(contents(lifecycle.is_discarded() ? Intent::erase : Intent::close), now);
    } else if (lifecycle.phase() == Lifecycle::Phase::stopped) {
        release(contents(Intent::hand_over), now);
    }
}

void RoomOwner::start_job(command::Job job) {
    const auto continuation = std::make_shared<std::function<void()>>();
    const auto work = [continuation, job = std::move(job)] {
        try {
            *continuation = job();
        } catch (...) {
            *continuation = [error = std::current_exception()] { std::rethrow_exception(error); };
        }
    };
    const auto done = [this, continuation, lifetime = std::weak_ptr{lifetime_}](TimePoint now) {
        if (lifetime.expired() || !room_) return;
        room_->finish_job(*continuation, now);
        if (may_run(now)) flush(now);
        context_.reschedule(*this);
    };
    context_.options.background(work, done);
}

Lease::Contents RoomOwner::contents(Intent intent) {
    Lease::Contents contents{.ids = room_->next_ids(), .intent = intent};
    if (intent == Intent::close || intent == Intent::erase) return contents;
    contents.settings = room_->settings();
    contents.creation = room_->creation();
    if (!is_checkpointed()) return contents;
    auto checkpoint = room_->save();
    const std::size_t size = checkpoint ? checkpoint->ByteSizeLong() : 0;
    is_too_large_ = size > lease_.max_checkpoint_bytes();
    if (is_too_large_) {
        report_checkpoint_failure("it takes " + std::to_string(size) + " bytes, and the limit is " +
                                  std::to_string(lease_.max_checkpoint_bytes()) +
                                  (game_.persistent ? ". The room would wake from an earlier save"
                                                    : ". The room would start afresh after a crash"));
    } else if (checkpoint) {
        contents.checkpoint = std::make_shared<const v1::Checkpoint>(*std::move(checkpoint));
        contents.checkpoint_bytes = size;
    }
    contents.is_save = room_->lifecycle().is_kept() && contents.checkpoint;
    // The next owner must not take an earlier save for the room's last state.
    if (room_->lifecycle().is_kept() && !contents.is_save && intent == Intent::hand_over)
        return {.ids = contents.ids, .intent = Intent::close};
    return contents;
}

void RoomOwner::release(Lease::Contents last, TimePoint now) {
    unwritten_ = std::move(last);
    phase_ = Phase::releasing;
    inbox_.reset();
    room_.reset();
    schedule_.force_write(now);
}

void RoomOwner::write_lease_if_due(TimePoint now) {
    if (phase_ == Phase::over || !schedule_.is_due(now) || lease_.is_busy()) return;
    schedule_.postpone(now);
    if (!context_.detector.is_connected(now)) return;
    const bool is_release = phase_ == Phase::releasing;
    if (!is_release && (is_about_to_leave(now) || waits_for_turn())) return;
    if (!is_release && !lease_.has_unfinished_upload() && !check_room(now)) return;

    asked_generation_ = context_.detector.generation();
    const auto written = [this, is_release, bytes = unwritten_.checkpoint_bytes](
                             Lease::Outcome outcome, const std::string& error, TimePoint then) {
        if (outcome == Lease::Outcome::written) schedule_.handle_written(bytes);
        if (outcome == Lease::Outcome::written && bytes > 0) {
            ++context_.counters.checkpoints;
            checkpoint_failure_.reset();
        }
        if (!error.empty() && outcome != Lease::Outcome::lost) report_checkpoint_failure(error);
        handle_written(outcome, is_release, then);
        context_.reschedule(*this);
    };
    lease_.write(unwritten_, written, now);
}

bool RoomOwner::is_about_to_leave(TimePoint now) const {
    // A paused room has to confirm its lease before it can reach its last snapshot.
    return context_.is_draining && !is_paused_ &&
           now - handover_start_.value_or(now) < Lifecycle::max_job_wait;
}

bool RoomOwner::waits_for_turn() {
    if (turn_ != StoreTurn::none) return turn_ == StoreTurn::awaited;
    const auto take_turn = [this, lifetime = std::weak_ptr{lifetime_}](TimePoint now) {
        if (lifetime.expired()) return;
        turn_ = StoreTurn::given;
        if (phase_ == Phase::running) {
            schedule_.handle_turn(now);
            write_lease_if_due(now);
            context_.reschedule(*this);
        }
        turn_ = StoreTurn::none;
    };
    if (context_.store.wait_if_backlogged(take_turn)) turn_ = StoreTurn::awaited;
    return turn_ == StoreTurn::awaited;
}

bool RoomOwner::check_room(TimePoint now) {
    Fingerprint present = is_checkpointed() ? room_->fingerprint(now) : Fingerprint{room_->next_ids()};
    present.is_created = room_->settings().has_value();
    const bool is_saved = !present.rest.empty();
    if (schedule_.check(std::move(present), context_.store.retention(), now)) {
        unwritten_ = contents(Intent::keep);
        return true;
    }
    // Counted at every check, so that the alert lasts as long as the room has no checkpoint.
    if (is_too_large_) ++context_.counters.checkpoint_failures;
    if (is_saved) room_->handle_unchanged();
    return false;
}

void RoomOwner::handle_written(Lease::Outcome outcome, bool is_release, TimePoint now) {
    if (outcome == Lease::Outcome::lost || (outcome == Lease::Outcome::written && is_release)) {
        if (outcome == Lease::Outcome::written && unwritten_.intent != Intent::hand_over &&
            lease_.may_be_erased())
            context_.closed_leases.add(key_of(address_), lease_.revision(), now);
        return finish(is_release);
    }
    if (outcome != Lease::Outcome::unknown) confirmed_generation_ = asked_generation_;
    // A store that answers, but takes no writes, is full, and haste would only add to its load.
    const bool is_store_full =
        outcome == Lease::Outcome::held && context_.store.why_unwritable() && !is_release;
    if (outcome != Lease::Outcome::written)
        schedule_.force_write(
            now + (is_store_full ? CheckpointSchedule::check_interval : CheckpointSchedule::retry_interval));
    if (outcome == Lease::Outcome::written && room_ && unwritten_.creation)
        room_->handle_creation_stored(now);
    if (phase_ == Phase::running && !lease_.has_unfinished_upload()) unwritten_ = {};
    advance(now);
}

void RoomOwner::finish(bool was_released) {
    phase_ = Phase::over;
    inbox_.reset();
    room_.reset();
    if (!was_released) {
        ++context_.counters.rooms_lost;
        return notify("given up: another simulation has taken it over");
    }
    if (unwritten_.is_save && unwritten_.checkpoint->seats().empty()) {
        notify("saved, until the next join");
    } else if (unwritten_.intent == Intent::hand_over) {
        ++context_.counters.rooms_handed_over;
        notify("handed over");
    }
    // Gateways answer this with a Summons at once, so a room that cannot be opened would be claimed without
    // end.
    if (!has_opened_) return;
    v1::RoomMessage message;
    message.set_epoch(lease_.epoch());
    message.set_vacated(true);
    publish(message);
}

bool RoomOwner::may_run(TimePoint now) const {
    return context_.detector.is_connected(now) && confirmed_generation_ == context_.detector.generation();
}

void RoomOwner::publish(const v1::RoomMessage& message) const {
    context_.bus.publish(subject_, message.SerializeAsString());
}

void RoomOwner::refuse(CloseCode code, const std::string& reason) const {
    v1::RoomMessage message;
    message.mutable_refusal()->set_code(static_cast<std::uint32_t>(code));
    message.mutable_refusal()->set_reason(reason);
    publish(message);
}

void RoomOwner::notify(const std::string& text, bool is_failure) const {
    if (context_.options.notify)
        context_.options.notify({"room " + address_.game + "/" + address_.room + " " + text, is_failure});
}

void RoomOwner::report_checkpoint_failure(const std::string& cause) {
    ++context_.counters.checkpoint_failures;
    if (!std::exchange(checkpoint_failure_, cause)) notify("has no new checkpoint: " + cause, true);
}

}  // namespace tickwire
