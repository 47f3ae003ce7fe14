// The part of Membership that answers a request to enter with a new seat, a resumed one, or a refusal.

#include "proto/codec/protocol.hpp"
#include "proto/model/audience.hpp"
#include "proto/model/room_texts.hpp"
#include "services/bus/quick_join.hpp"
#include "services/simulation/membership/membership.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

TextMap claims_in(const v1::Request::Enter& request) {
    TextMap claims;
    for (const auto& claim : request.claims()) claims.emplace(claim.first, claim.second);
    return claims;
}

/// A gateway with no secret passes no claims, as happens while a secret is being rolled out. Empty claims
/// therefore match any player.
bool name_different_players(const TextMap& claims, const TextMap& others) {
    return !claims.empty() && !others.empty() && claims.value_or("sub", "") != others.value_or("sub", "");
}

std::string sub_in(const v1::Request::Enter& request) {
    const auto found = request.claims().find("sub");
    return found == request.claims().end() ? "" : found->second;
}

/// Such a client numbers its inputs and events as the Welcome says.
bool can_take_over(const v1::Join& join) {
    return (join.capabilities() & capability::changes) != 0;
}

Closure replacement() {
    return {CloseCode::replaced, "another connection has taken this seat"};
}

}  // namespace

bool Membership::enter(MemberKey key, const v1::Request::Enter& request, bool opens_room) {
    const v1::Join& join = request.join();
    if (roster_.find(key) != nullptr) return false;
    if (lifecycle_.has_ended()) {
        // Anyone else gets no reply, and is announced again by the gateway when the room reopens.
        const Lifecycle::Phase phase = lifecycle_.phase();
        if (phase == Lifecycle::Phase::failed || (phase == Lifecycle::Phase::closed && join.has_resume()))
            publisher_.dismiss(key, lifecycle_.closure());
        return false;
    }
    if (opens_room) announcement_deadline_.reset();
    // First, so that a made-up resume learns nothing, not even that the room exists.
    if (!join.spectator() && request.token().empty() && roster_.player_with(join.resume().token()) == 0) {
        publisher_.dismiss(key, expired_seat());
        return false;
    }
    if (const auto feature = (join.capabilities() & capability::changes) == 0
                                 ? newer_feature_in(definition_.schema)
                                 : std::nullopt) {
        publisher_.dismiss(key, refusal_of_old_client(*feature));
        return false;
    }

    const bool is_for_leaver = leaving_.contains(roster_.player_with(join.resume().token()));
    if (!join.spectator() && (taken_count() >= capacity() || definition_.one_seat_per_sub || is_for_leaver))
        finish_leaving(true);
    const bool is_newcomer = join.spectator() ? screen_spectator(key) : screen_player(key, request);
    // Added before the game exists, so that the member is told if creating the game fails.
    if (is_newcomer) add(key, request);
    return is_newcomer;
}

bool Membership::ask_game(MemberKey key, const v1::Request::Enter& request, bool opens_room) {
    const Reservations::Entry* reservation = reservations_.claimed_by(key);
    const bool needs_free_seat = !request.join().spectator() && (!reservation || lifecycle_.is_ending());
    if (const auto refusal = needs_free_seat ? refusal_of_new_player(taken_count() - 1) : std::nullopt) {
        // A new room's refusal is final, or a gateway in search of a free seat would open rooms for ever.
        dismiss(key, opens_room ? Closure{CloseCode::refused, "the game takes no players"} : *refusal);
        return false;
    }
    if (reservation != nullptr)
        roster_.find(key)->groups.assign(reservation->terms.groups().begin(),
                                         reservation->terms.groups().end());
    players_.admit(key, request.join(), claims_in(request));
    return true;
}

void Membership::handle_answer(command::Answer answer, Rules rules, const TextMap* metadata) {
    Roster::Member* member = roster_.find(answer.member);
    if (member == nullptr || member->is_admitted) return;
    if (member->quick_filter) quick_refusals_ = answer.refusal ? quick_refusals_ + 1 : 0;
    if (answer.refusal) return dismiss(answer.member, {CloseCode::refused, *answer.refusal});
    if (member->quick_filter && metadata != nullptr && !matches(*member->quick_filter, *metadata))
        return dismiss(answer.member, {CloseCode::refused, "the room's metadata does not match the filter"});
    // A host says only with its first answer whether it has `can_see`.
    if (rules.has_can_see && (member->capabilities & capability::changes) == 0)
        return dismiss(answer.member, refusal_of_old_client("can_see"));
    for (std::string& group : std::exchange(member->groups, {})) {
        if (std::ranges::count(answer.groups, group) == 0) answer.groups.push_back(std::move(group));
    }
    check_groups(answer.groups);
    if (member->is_spectator) {
        member->groups = std::move(answer.groups);
        member->sees_all = answer.sees_all;
    } else {
        const PlayerId player = roster_.seat(answer.member);
        if (Reservations::Entry* reservation = reservations_.claimed_by(answer.member))
            reservation->player = player;
        first_player_deadline_.reset();
        players_.join(player, std::move(answer.options), std::move(answer.claims), std::move(answer.groups));
    }
    welcome(answer.member);
}

/// Returns true if the player needs a new seat. Otherwise the player has resumed, or been refused.
bool Membership::screen_player(MemberKey key, const v1::Request::Enter& request) {
    const v1::Join& join = request.join();
    if (join.plain_states() && definition_.schema.view.radius > 0) {
        publisher_.dismiss(key, {CloseCode::refused, "plain states would show a player what is out of view"});
        return false;
    }
    // The gateway supplies a token for a new player, and for a player whom it announces again.
    const bool has_gateway_token = !request.token().empty();
    if (const PlayerId player =
            roster_.player_with(has_gateway_token ? request.token() : join.resume().token())) {
        resume(key, player, request, join.resume().epoch() == 0 && can_take_over(join));
        return false;
    }
    // A seat from another epoch was lost in a rollback or a restart, so its player gets a new seat.
    if (has_gateway_token && join.resume().epoch() != client_epoch_) return screen_reservation(key, request);
    publisher_.dismiss(key, expired_seat());
    return false;
}

/// Returns true if the player needs a new seat, which may be a reserved one.
bool Membership::screen_reservation(MemberKey key, const v1::Request::Enter& request) {
    const v1::Join& join = request.join();
    Reservations::Entry* reservation = reservations_.find(join.reservation(), sub_in(request));
    if (reservation == nullptr && !join.reservation().empty() && !join.has_resume()) {
        publisher_.dismiss(key,
                           {CloseCode::seat_expired, "the reservation has expired, or is another player's"});
        return false;
    }
    if (reservation == nullptr) return screen_sub(key, request);
    if (const Roster::Seat* seat = roster_.seat_of(reservation->player)) {
        // Only the game decides whether a "sub" alone displaces a live connection.
        if (!can_take_over(join) || (seat->holder && join.reservation().empty()))
            return screen_sub(key, request);
        resume(key, reservation->player, request, true);
        return false;
    }
    if (definition_.one_seat_per_sub && !screen_sub(key, request)) return false;
    const std::optional<MemberKey> earlier = std::exchange(reservation->claimant, key);
    if (earlier && roster_.find(*earlier) != nullptr) dismiss(*earlier, replacement());
    return true;
}

/// Returns true if the player needs a new seat. Otherwise the player has taken over a seat of the same "sub",
/// or been refused.
bool Membership::screen_sub(MemberKey key, const v1::Request::Enter& request) {
    const std::string sub = sub_in(request);
    const bool has_one_seat = definition_.one_seat_per_sub;
    if (sub.empty() || (!has_one_seat && !refusal_of_new_player(taken_count()))) return true;

    for (const auto& [player, seat] : roster_.seats()) {
        if (players_.at(player).player.claims.value_or("sub", "") != sub || (seat.holder && !has_one_seat))
            continue;
        if (can_take_over(request.join())) {
            resume(key, player, request, true);
        } else if (has_one_seat) {
            publisher_.dismiss(key, refusal_of_old_client("one_seat_per_sub"));
        } else {
            return true;
        }
        return false;
    }
    const auto waiting = std::ranges::find_if(roster_.members(), [&](const auto& entry) {
        return !entry.second.is_spectator && entry.second.sub == sub;
    });
    if (has_one_seat && waiting != roster_.members().end()) dismiss(waiting->first, replacement());
    return true;
}

/// Returns true if there is space. Otherwise the spectator has been refused.
bool Membership::screen_spectator(MemberKey key) {
    if (roster_.spectator_count() < options_.max_spectators) return true;
    publisher_.dismiss(key,
                       {CloseCode::room_full, "room '" + options_.room_name + "' takes at most " +
                                                  std::to_string(options_.max_spectators) + " spectators"});
    return false;
}

/// `others` counts the seats that are taken or reserved.
std::optional<Closure> Membership::refusal_of_new_player(std::size_t others) const {
    const std::string room = "room '" + options_.room_name + "'";
    if (is_locked_ || lifecycle_.phase() == Lifecycle::Phase::closing)
        return Closure{CloseCode::room_locked, room + " is locked"};
    if (others >= capacity()) return Closure{CloseCode::room_full, room + " is full"};
    return std::nullopt;
}

void Membership::resume(MemberKey key, PlayerId player, const v1::Request::Enter& request, bool is_takeover) {
    if (name_different_players(players_.at(player).player.claims, claims_in(request)))
        return publisher_.dismiss(key, {CloseCode::unauthorized, "the seat is another player's"});
    const Roster::Seat& seat = *roster_.seat_of(player);
    const v1::Resume& asked = request.join().resume();
    const std::uint32_t takeovers = is_takeover ? seat.takeovers + seat.takeover_step : asked.takeovers();
    // A gateway may not have noticed yet that the old connection is gone, so the newest client's latest
    // attempt wins.
    const std::uint32_t held_attempt = seat.holder ? roster_.find(*seat.holder)->attempt : 0;
    if (std::pair{takeovers, asked.attempt()} < std::pair{seat.takeovers, held_attempt})
        return publisher_.dismiss(key, replacement());
    if (seat.holder) dismiss(*seat.holder, replacement());
    add(key, request);
    roster_.reseat(key, player, takeovers);
    if (is_takeover) players_.at(player).inbox.handle_takeover();
    players_.set_connected(player, true);
    welcome(key);
}

void Membership::add(MemberKey key, const v1::Request::Enter& request) {
    const v1::Join& join = request.join();
    Roster::Member& member =
        roster_.add(key, {.is_spectator = join.spectator(),
                          .attempt = join.resume().attempt(),
                          .takeovers = join.resume().takeovers(),
                          .has_missed_restart = join.has_resume() && join.resume().epoch() < first_epoch_,
                          .token = request.token(),
                          .former_player = request.player(),
                          .sub = sub_in(request),
                          .capabilities = join.capabilities()});
    if (is_quick_join(join)) member.quick_filter = to_text_map(join.filter());
    if (join.resume().epoch() == client_epoch_) member.last_event = join.resume().last_event();
}

void Membership::welcome(MemberKey key) {
    Roster::Member& member = *roster_.find(key);
    member.is_admitted = true;
    v1::Welcome welcome;
    welcome.set_epoch(client_epoch_);
    welcome.set_rewinds((member.capabilities & capability::changes) != 0 &&
                        definition_.max_rewind > Duration{});
    welcome.set_restarted(member.has_missed_restart);
    if (const Roster::Seat* seat = roster_.seat_of(member.player)) {
        welcome.set_resume_token(seat->token);
        if ((member.capabilities & capability::changes) != 0) {
            const PlayerInbox& inbox = players_.at(member.player).inbox;
            welcome.set_takeovers(seat->takeovers);
            welcome.set_inputs_before(inbox.last_input());
            welcome.set_events_before(inbox.events_before());
        }
    }
    publisher_.admit(key, roster_, std::move(welcome));
}

}  // namespace tickwire
