// How members come into a room, and go.

#include "services/simulation/room/room.hpp"

namespace tickwire {
namespace {

TextMap claims_in(const v1::Request::Enter& request) {
    TextMap claims;
    for (const auto& claim : request.claims()) claims.emplace(claim.first, claim.second);
    return claims;
}

/// Either has no claims if its gateway had no secret, as while one is being introduced.
bool name_different_players(const TextMap& claims, const TextMap& others) {
    return !claims.empty() && !others.empty() && claims.value_or("sub", "") != others.value_or("sub", "");
}

}  // namespace

void Room::enter(MemberKey key, const v1::Request::Enter& request, TimePoint now) {
    const v1::Join& join = request.join();
    if (roster_.find(key) != nullptr) return;
    if (ending_) {
        // A newcomer is announced again to the room's next life.
        if (failure_ || (farewell_ && join.has_resume())) publisher_.dismiss(key, *ending_);
        return;
    }
    const bool is_new = !driver_;
    if (is_new) expects_members_until_.reset();

    if (!join.spectator()) {
        if (join.plain_states() && definition_.schema.view.radius > 0)
            return publisher_.dismiss(
                key, {CloseCode::refused, "plain states would show a player what is out of view"});
        const bool is_vouched_for = !request.token().empty();
        if (const PlayerId player =
                roster_.player_with(is_vouched_for ? request.token() : join.resume().token()))
            return resume(key, player, request);
        // A seat from another epoch was lost in a rollback or a restart, through no fault of its player.
        if (!is_vouched_for || join.resume().epoch() == client_epoch_)
            return publisher_.dismiss(key, {CloseCode::seat_expired, "the seat is no longer held"});
    } else if (roster_.spectator_count() >= options_.limits.spectators) {
        return publisher_.dismiss(
            key, {CloseCode::room_full, "room '" + options_.name + "' takes at most " +
                                            std::to_string(options_.limits.spectators) + " spectators"});
    }
    // First, so that the member hears of it if the game cannot even be created.
    add_member(key, request);
    if (is_new) {
        start_driver();
        carry_out_commands();
        if (ending_) return;
    }
    if (const auto refusal = join.spectator() ? std::nullopt : refusal_of_player()) {
        // Or a gateway that is looking for a free seat would go on opening rooms for ever.
        return dismiss(key, is_new ? Closure{CloseCode::refused, "the game takes no players"} : *refusal);
    }
    driver_->admit(key, join, claims_in(request));
    carry_out_commands();
    if (is_new && driver_->is_snapshot_due()) publish(now);
}

void Room::resume(MemberKey key, PlayerId player, const v1::Request::Enter& request) {
    if (name_different_players(driver_->claims_of(player), claims_in(request)))
        return publisher_.dismiss(key, {CloseCode::unauthorized, "the seat is another player's"});
    const Closure replaced{CloseCode::replaced, "another connection has taken this seat"};
    if (const auto holder = roster_.seat_of(player)->holder) {
        // A gateway may not have noticed yet that a client's connection is gone, so the client's latest wins.
        const std::uint32_t attempt = request.join().resume().attempt();
        if (attempt < roster_.find(*holder)->attempt) return publisher_.dismiss(key, replaced);
        dismiss(*holder, replaced);
    }
    add_member(key, request);
    roster_.reseat(key, player);
    driver_->set_connected(player, true);
    welcome(key);
}

void Room::add_member(MemberKey key, const v1::Request::Enter& request) {
    const v1::Join& join = request.join();
    Roster::Member& member =
        roster_.add(key, {.is_spectator = join.spectator(),
                          .attempt = join.resume().attempt(),
                          .has_missed_restart = join.has_resume() && join.resume().epoch() < first_epoch_,
                          .token = request.token(),
                          .former_player = request.player()});
    if (join.resume().epoch() == client_epoch_) member.last_event = join.resume().last_event();
}

void Room::welcome(MemberKey key) {
    Roster::Member& member = *roster_.find(key);
    member.is_admitted = true;
    v1::Welcome welcome;
    welcome.set_epoch(client_epoch_);
    welcome.set_restarted(member.has_missed_restart);
    if (const Roster::Seat* seat = roster_.seat_of(member.player)) welcome.set_resume_token(seat->token);
    publisher_.admit(key, member, std::move(welcome));
}

std::optional<Closure> Room::refusal_of_player() const {
    const std::string room = "room '" + options_.name + "'";
    if (is_locked_ || farewell_) return Closure{CloseCode::room_locked, room + " is locked"};
    if (roster_.reserved_count() > capacity()) return Closure{CloseCode::room_full, room + " is full"};
    return std::nullopt;
}

void Room::leave(MemberKey key, bool keeps_seat, TimePoint now) {
    const Roster::Member* member = roster_.find(key);
    const PlayerId player = member == nullptr ? 0 : member->player;
    roster_.remove(key, now + definition_.grace);
    if (player == 0) return;
    keeps_seat ? driver_->set_connected(player, false) : unseat(player);
}

void Room::lose_gateway(std::uint64_t gateway, TimePoint now) {
    for (;;) {
        const auto next = roster_.members().lower_bound({gateway, 0});
        if (next == roster_.members().end() || next->first.gateway != gateway) return;
        leave(next->first, true, now);
    }
}

void Room::expire_seats(TimePoint now) {
    if (now >= expects_members_until_.value_or(TimePoint::max())) {
        expects_members_until_.reset();
        for (const auto& [player, seat] : roster_.seats())
            driver_->set_connected(player, seat.holder.has_value());
    }
    while (const PlayerId player = roster_.expired_player(now)) unseat(player);
}

void Room::dismiss(MemberKey key, const Closure& closure) {
    publisher_.dismiss(key, closure);
    roster_.remove(key, {});
}

void Room::unseat(PlayerId player) {
    roster_.unseat(player);
    driver_->leave(player);
}

}  // namespace tickwire
