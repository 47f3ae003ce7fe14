#include "services/simulation/room/room.hpp"

#include "proto/mapping/transient.hpp"
#include "services/simulation/driver/local_game.hpp"
#include "services/simulation/room/failure.hpp"

#include <stdexcept>
#include <utility>

namespace tickwire {
namespace {

/// How long gateways get to announce their members to a new owner.
constexpr Duration announcement_time = std::chrono::seconds{2};
/// How long a hand-over waits for the Game's background work.
constexpr Duration job_time = std::chrono::seconds{2};

}  // namespace

Room::Room(const GameDefinition& definition, Options options, SimulationStats& counters, TimePoint now)
    : definition_(definition),
      options_(std::move(options)),
      counters_(counters),
      first_epoch_(options_.epoch),
      client_epoch_(options_.epoch),
      step_(options_.rates, now),
      roster_(options_.ids.player),
      sessions_(options_.epoch),
      publisher_({options_.name, definition.schema, options_.rates}, sessions_, options_.max_message_bytes),
      expects_members_until_(now + announcement_time) {}

void Room::run(const auto& action) {
    if (auto failure = failure_of([&] {
            action();
            carry_out_commands();
        })) {
        if (driver_) driver_->handle_failure(*failure);
        failure_ = std::move(failure);
        // The exception's text may hold things that players should not see.
        end({CloseCode::room_closed, "the game failed; the server's log says why"});
    }
}

void Room::restore(const v1::Checkpoint& checkpoint, bool was_handed_over, TimePoint now) {
    const auto frame = static_cast<Frame>(checkpoint.frame());
    first_epoch_ = checkpoint.first_epoch();
    if (was_handed_over) client_epoch_ = checkpoint.client_epoch();
    // Newcomers name epoch 0, and would all be taken for players whose seats have expired.
    if (client_epoch_ == 0) throw std::runtime_error("it is damaged: it has no epoch");
    step_ = FixedStep{options_.rates, now, frame};
    publisher_.continue_from(checkpoint.events());
    for (const v1::Checkpoint::Seat& seat : checkpoint.seats()) {
        if (seat.player() >= options_.ids.player)
            throw std::runtime_error("it is damaged: a player's id was never given out");
        roster_.hold(seat.player(), seat.token(), now + std::max(definition_.grace, announcement_time));
    }

    start_driver();
    driver_->restore(checkpoint, was_handed_over);
    carry_out_commands();
    is_locked_ = checkpoint.locked();
}

std::optional<v1::Checkpoint> Room::save() {
    std::optional<v1::Checkpoint> checkpoint;
    if (driver_ && !ending_) run([&] { checkpoint = driver_->save(); });
    if (!checkpoint) return std::nullopt;
    checkpoint->set_first_epoch(first_epoch_);
    checkpoint->set_client_epoch(client_epoch_);
    checkpoint->set_locked(is_locked_);
    for (v1::Checkpoint::Seat& seat : *checkpoint->mutable_seats())
        seat.set_token(roster_.seat_of(seat.player())->token);
    if (has_stopped_) publisher_.events().write_after(0, *checkpoint->mutable_events());
    return checkpoint;
}

void Room::handle(const v1::GatewayMessage& message, TimePoint now) {
    if (message.epoch() != 0 && message.epoch() != options_.epoch) return;
    const std::uint64_t gateway = message.parcel().gateway();
    const GatewaySessions::Delivery delivery = sessions_.receive(message.parcel(), now);
    if (delivery.is_new_session) lose_gateway(gateway, now);
    for (const std::string* item : delivery.requests) {
        Transient<v1::Request> request;
        if (request.parse(*item)) run([&] { handle_request(gateway, *request, now); });
    }
    if (message.has_wants_events_after()) publisher_.repeat_events_after(message.wants_events_after(), now);
    close_if_deserted(now);
}

void Room::handle_request(std::uint64_t gateway, const v1::Request& request, TimePoint now) {
    const MemberKey key{gateway, request.connection()};
    if (request.has_enter()) return enter(key, request.enter(), now);
    if (request.has_leave()) return leave(key, request.leave().keeps_seat(), now);
    const Roster::Member* member = roster_.find(key);
    if (member == nullptr || member->player == 0) return;
    driver_->handle_inputs(member->player, request.play().inputs());
    driver_->handle_events(member->player, request.play().events());
}

void Room::finish_job(const std::function<void()>& then) {
    --unfinished_jobs_;
    if (!ending_) run(then);
}

void Room::drive(const std::function<void()>& action, TimePoint now) {
    if (ending_) return;
    run([&] {
        action();
        publish_if_due(now);
    });
}

void Room::advance(TimePoint now) {
    while (const auto gateway = sessions_.drop_lost_gateway(now)) lose_gateway(*gateway, now);
    const FixedStep::Due due = step_.advance(now);
    if (ending_) return;
    counters_.ticks_dropped += static_cast<std::uint64_t>(due.dropped);
    run([&] {
        expire_seats(now);
        for (Frame frame = due.first; frame <= due.last && driver_ && !ending_ && !has_stopped_; ++frame) {
            driver_->tick(frame);
            ++counters_.ticks;
            publish_if_due(now);
        }
    });
    close_if_deserted(now);
}

void Room::stop_soon(TimePoint now) {
    stop_by_ = now + job_time;
}

NextIds Room::next_ids() const {
    return {driver_ ? driver_->next_id() : options_.ids.entity, roster_.next_player()};
}

void Room::carry_out_commands() {
    while (driver_ && !driver_->commands().empty()) {
        for (command::Any& command : std::exchange(driver_->commands(), {})) {
            std::visit([this](auto& what) { carry_out(std::move(what)); }, command);
        }
    }
}

void Room::carry_out(command::Answer answer) {
    const Roster::Member* member = roster_.find(answer.member);
    if (member == nullptr || member->is_admitted) return;
    if (answer.refusal) {
        dismiss(answer.member, {CloseCode::refused, *answer.refusal});
        return;
    }
    if (!member->is_spectator)
        driver_->join(roster_.seat(answer.member), std::move(answer.options), std::move(answer.claims));
    welcome(answer.member);
}

void Room::carry_out(const command::Send& send) {
    publisher_.add_event(send.recipient, send.event, driver_->snapshot_frame());
}

void Room::carry_out(const command::Kick& kick) {
    const Roster::Seat* seat = roster_.seat_of(kick.player);
    if (seat == nullptr || ending_) return;
    if (seat->holder) dismiss(*seat->holder, {CloseCode::kicked, kick.reason});
    unseat(kick.player);
}

void Room::carry_out(command::Lock lock) {
    is_locked_ = lock.is_locked;
}

void Room::carry_out(const command::Close& close) {
    if (!farewell_) farewell_ = close.reason;
    if (close.is_immediate) end({CloseCode::room_closed, *farewell_});
}

void Room::carry_out(command::Job job) {
    if (++unfinished_jobs_ > max_jobs) {
        throw std::runtime_error("over " + std::to_string(max_jobs) +
                                 " pieces of background work are unfinished");
    }
    jobs_.push_back(std::move(job));
}

void Room::start_driver() {
    const DriverOptions setting{options_.name, options_.rates, options_.ids.entity, options_.limits.entities};
    driver_ = options_.make_driver ? options_.make_driver(setting, counters_)
                                   : std::make_unique<LocalGame>(definition_, setting, counters_);
}

void Room::publish_if_due(TimePoint now) {
    carry_out_commands();
    if (ending_ || !driver_->is_snapshot_due()) return;
    publish(now);
    if (farewell_) {
        end({CloseCode::room_closed, *farewell_});
        driver_->leave_all();
    } else if (stop_by_) {
        has_stopped_ = unfinished_jobs_ == 0 || now >= *stop_by_;
    }
}

void Room::publish(TimePoint now) {
    Transient<v1::RoomMessage> message;
    v1::Publication& publication = *message->mutable_publication();
    driver_->take_snapshot(*publication.mutable_state());
    for (const auto& [key, member] : roster_.members()) {
        if (member.player == 0) continue;
        v1::Publication::Seat& seat = *publication.add_seats();
        seat.set_gateway(key.gateway);
        seat.set_connection(key.connection);
        driver_->write_personal(member.player, *seat.mutable_personal());
    }
    publisher_.publish(*message, now);
}

void Room::close_if_deserted(TimePoint now) {
    const bool is_deserted = roster_.is_empty() && !expects_members_until_;
    empty_since_ = is_deserted ? std::optional{empty_since_.value_or(now)} : std::nullopt;
    if (empty_since_ && (!driver_ || now - *empty_since_ >= definition_.linger))
        end({CloseCode::room_closed, "the room was empty"});
}

void Room::end(const Closure& closure) {
    if (ending_) return;
    ending_ = closure;
    while (!roster_.members().empty()) dismiss(roster_.members().begin()->first, closure);
}

}  // namespace tickwire
