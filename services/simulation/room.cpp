#include "services/simulation/room.hpp"

#include <stdexcept>
#include <utility>

namespace tickwire {

Room::Room(const GameDefinition& definition, Options options, SimulationStats& counters, TimePoint now)
    : definition_(definition),
      options_(std::move(options)),
      counters_(counters),
      step_(options_.rates, now),
      publisher_({options_.name, definition.schema, options_.rates}, options_.epoch) {}

void Room::run(TimePoint now, const auto& action) {
    try {
        action();
        carry_out_commands();
    } catch (const std::exception& error) {
        failure_ = error.what();
    } catch (...) {
        failure_ = "it threw something that is no std::exception";
    }
    // The exception's text may hold things that players should not see.
    if (failure_) end({CloseCode::room_closed, "the game failed; the server's log says why"});

    empty_since_ = roster_.is_empty() ? std::optional{empty_since_.value_or(now)} : std::nullopt;
    if (!runner_ || (empty_since_ && now - *empty_since_ >= definition_.linger)) is_over_ = true;
}

void Room::handle(const v1::DoorMessage& message, TimePoint now) {
    run(now, [&] {
        if (message.has_enter()) enter(key_of(message.member()), message.enter());
        if (message.has_leave()) leave(key_of(message.member()), message.leave().keeps_seat(), now);
    });
}

void Room::handle(const v1::MemberMessage& message) {
    const Roster::Member* member = roster_.find(key_of(message.member()));
    if (member == nullptr || member->player == 0) return;
    runner_->handle_inputs(member->player, message.inputs());
    runner_->handle_events(member->player, message.events());
}

void Room::finish_job(const std::function<void()>& then, TimePoint now) {
    --unfinished_jobs_;
    run(now, then);
}

void Room::advance(TimePoint now) {
    const FixedStep::Due due = step_.advance(now);
    counters_.ticks_dropped += static_cast<std::uint64_t>(due.dropped);
    run(now, [&] {
        while (const PlayerId player = roster_.expired_player(now)) unseat(player);
        for (Frame frame = due.first; frame <= due.last && !is_over_; ++frame) tick(frame);
    });
}

void Room::carry_out_commands() {
    while (runner_ && runner_->has_commands()) {
        for (command::Any& command : runner_->take_commands()) {
            std::visit([this](auto& what) { carry_out(std::move(what)); }, command);
        }
    }
}

void Room::carry_out(command::Answer answer) {
    const Roster::Member* member = roster_.find(answer.member);
    if (member == nullptr || member->is_admitted || is_over_) return;
    if (answer.refusal) {
        dismiss(answer.member, {CloseCode::refused, *answer.refusal});
        return;
    }
    if (!member->is_spectator) {
        runner_->join(roster_.seat(answer.member, options_.make_token()), std::move(answer.options));
    }
    welcome(answer.member);
}

void Room::carry_out(const command::Send& send) {
    publisher_.add_event(send.recipient, send.event);
}

void Room::carry_out(const command::Kick& kick) {
    const Roster::Seat* seat = roster_.seat_of(kick.player);
    if (seat == nullptr || is_over_) return;
    if (seat->holder) dismiss(*seat->holder, {CloseCode::kicked, kick.reason});
    unseat(kick.player);
}

void Room::carry_out(command::Lock lock) {
    is_locked_ = lock.is_locked;
}

void Room::carry_out(const command::Close& close) {
    if (!farewell_) farewell_ = close.reason;
}

void Room::carry_out(command::Job job) {
    if (++unfinished_jobs_ > max_jobs) {
        throw std::runtime_error("over " + std::to_string(max_jobs) +
                                 " pieces of background work are unfinished");
    }
    jobs_.push_back(std::move(job));
}

void Room::enter(MemberKey key, const v1::Join& join) {
    if (const Roster::Member* known = roster_.find(key)) {
        if (known->is_admitted) welcome(key);
        return;
    }
    if (join.has_resume() && !join.spectator()) {
        resume(key, join);
        return;
    }
    const bool is_new = !runner_;
    if (is_new) {
        runner_.emplace(definition_, options_.rates, counters_);
        carry_out_commands();
    }
    if (auto refusal = join.spectator() ? std::nullopt : refusal_of_player()) {
        // Or a gateway that is looking for a free seat would go on opening rooms for ever.
        if (is_new) refusal = {CloseCode::refused, "the game takes no players"};
        publisher_.dismiss(key, *refusal);
        return;
    }
    add_member(key, join);
    runner_->admit(key, join);
    carry_out_commands();
    if (is_new) publish();
}

void Room::resume(MemberKey key, const v1::Join& join) {
    const PlayerId player = roster_.player_with(join.resume().token());
    if (player == 0) {
        publisher_.dismiss(key, {CloseCode::seat_expired, "the seat is no longer held"});
        return;
    }
    // The server may not have noticed yet that the old connection is gone.
    if (const auto holder = roster_.seat_of(player)->holder) {
        dismiss(*holder, {CloseCode::replaced, "another connection has taken this seat"});
    }
    add_member(key, join);
    roster_.reseat(key, player);
    runner_->set_connected(player, true);
    welcome(key);
}

void Room::add_member(MemberKey key, const v1::Join& join) {
    Roster::Member& member = roster_.add(key, {.is_spectator = join.spectator()});
    if (join.has_resume() && join.resume().epoch() == options_.epoch)
        member.last_event = join.resume().last_event();
}

void Room::welcome(MemberKey key) {
    Roster::Member& member = *roster_.find(key);
    member.is_admitted = true;
    const Roster::Seat* seat = roster_.seat_of(member.player);
    publisher_.admit(key, member, seat == nullptr ? "" : seat->token);
}

std::optional<Closure> Room::refusal_of_player() const {
    const std::string room = "room '" + options_.name + "'";
    if (is_locked_ || farewell_) return Closure{CloseCode::room_locked, room + " is locked"};
    if (roster_.claim_count() >= capacity()) return Closure{CloseCode::room_full, room + " is full"};
    return std::nullopt;
}

void Room::leave(MemberKey key, bool keeps_seat, TimePoint now) {
    const Roster::Member* member = roster_.find(key);
    const PlayerId player = member == nullptr ? 0 : member->player;
    roster_.remove(key, now + definition_.grace);
    if (player == 0) return;
    runner_->set_connected(player, false);
    if (!keeps_seat) unseat(player);
}

void Room::dismiss(MemberKey key, const Closure& closure) {
    publisher_.dismiss(key, closure);
    roster_.remove(key, {});
}

void Room::unseat(PlayerId player) {
    roster_.unseat(player);
    runner_->leave(player);
}

void Room::tick(Frame frame) {
    runner_->tick(frame);
    ++counters_.ticks;
    carry_out_commands();
    if (!publisher_.is_due(frame)) return;
    publish();
    if (!farewell_) return;
    end({CloseCode::room_closed, *farewell_});
    runner_->leave_all();
}

void Room::publish() {
    v1::Publication publication;
    runner_->take_snapshot(*publication.mutable_state());
    for (const auto& [key, member] : roster_.members()) {
        if (member.player == 0) continue;
        v1::Publication::Seat& seat = *publication.add_seats();
        identify(key, *seat.mutable_member());
        runner_->write_personal(member.player, *seat.mutable_personal());
    }
    publisher_.publish(std::move(publication));
}

void Room::end(const Closure& closure) {
    if (!std::exchange(is_over_, true)) publisher_.dismiss(std::nullopt, closure);
}

}  // namespace tickwire
