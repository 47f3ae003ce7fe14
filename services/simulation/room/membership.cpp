#include "services/simulation/room/membership.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/model/audience.hpp"
#include "proto/model/room_texts.hpp"
#include "services/bus/quick_join.hpp"
#include "services/bus/room_command.hpp"
#include "services/simulation/checkpoint/damage.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// A rollback forgets the latest takeovers, and their clients must not outrank a client that comes later.
constexpr std::uint32_t takeover_step_after_rollback = 1024;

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

Membership::Membership(const GameDefinition& definition, Options options, const Lifecycle& lifecycle,
                       Publisher& publisher, Players& players, TimePoint now)
    : definition_(definition),
      options_(std::move(options)),
      lifecycle_(lifecycle),
      publisher_(publisher),
      players_(players),
      roster_(options_.first_player),
      first_epoch_(options_.epoch),
      client_epoch_(options_.epoch),
      announcement_deadline_(now + announcement_time) {}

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

std::optional<Closure> Membership::reserve(const Reservations::Terms& seats, TimePoint now) {
    if (seats.empty()) return std::nullopt;
    const std::string room = "room '" + options_.room_name + "'";
    if (lifecycle_.is_ending()) return Closure{CloseCode::room_locked, room + " is closing"};
    const auto seated_holder = [this](const v1::Reservation& seat) {
        return seat.key().empty() ? player_named(seat.sub()) : 0;
    };
    std::size_t added = 0;
    std::size_t needed = 0;
    for (const v1::Reservation& seat : seats) {
        if (reservations_.contains(seat)) continue;
        ++added;
        if (seated_holder(seat) == 0) ++needed;
    }
    if (needed > 0 && taken_count() + needed > capacity())
        return Closure{CloseCode::room_full, room + " has too few free seats"};
    if (reservations_.size() + added > max_reservations)
        return Closure{CloseCode::room_full, room + " has too many reservations"};
    for (const v1::Reservation& seat : seats) reservations_.add(seat, seated_holder(seat), now);
    return std::nullopt;
}

void Membership::await_first_player(TimePoint until) {
    if (roster_.seat_count() == 0) first_player_deadline_ = until;
}

void Membership::leave(MemberKey key, const v1::Request::Leave& how, TimePoint now) {
    const PlayerId player = roster_.player_of(key);
    roster_.remove(key, now + definition_.grace);
    publisher_.farewells().remove(key);
    if (player == 0) return;
    if (how.keeps_reservation() && !how.keeps_seat()) reservations_.release(player);
    how.keeps_seat() && !leaving_.contains(player) ? players_.set_connected(player, false) : unseat(player);
}

void Membership::leave_after_events(PlayerId player) {
    leaving_.insert(player);
    finish_leaving(false);
}

void Membership::lose_gateway(std::uint64_t gateway, TimePoint now) {
    publisher_.farewells().remove_gateway(gateway);
    v1::Request::Leave for_now;
    for_now.set_keeps_seat(true);
    for (;;) {
        const auto next = roster_.members().lower_bound({gateway, 0});
        if (next == roster_.members().end() || next->first.gateway != gateway) return;
        leave(next->first, for_now, now);
    }
}

void Membership::kick(PlayerId player, const std::string& reason) {
    const Roster::Seat* seat = roster_.seat_of(player);
    if (seat == nullptr || lifecycle_.has_ended()) return;
    if (const std::optional<MemberKey> holder = seat->holder) {
        const Player& kicked = players_.at(player).player;
        check_groups(kicked.groups);
        publisher_.farewells().add(*holder, {{CloseCode::kicked, reason}, kicked.avatar, kicked.groups});
        roster_.remove(*holder, {});
    }
    unseat(player);
}

void Membership::dismiss_all(const Closure& closure) {
    publisher_.end_farewells(TimePoint::max());
    while (!roster_.members().empty()) dismiss(roster_.members().begin()->first, closure);
}

void Membership::evict_all(const Closure& closure) {
    dismiss_all(closure);
    reservations_.clear();
    while (!roster_.seats().empty()) unseat(roster_.seats().begin()->first);
}

void Membership::advance(TimePoint now) {
    if (now >= announcement_deadline_.value_or(TimePoint::max())) {
        announcement_deadline_.reset();
        // A restored player whom no gateway has announced is disconnected, whatever the checkpoint said.
        for (const auto& [player, seat] : roster_.seats())
            players_.set_connected(player, seat.holder.has_value());
    }
    if (now >= first_player_deadline_.value_or(TimePoint::max())) first_player_deadline_.reset();
    reservations_.expire(now);
    while (const PlayerId player = roster_.expired_player(now)) unseat(player);
    finish_leaving(false);
    publisher_.end_farewells(now);
}

std::size_t Membership::free_count() const {
    return is_locked_ || lifecycle_.is_ending() ? 0 : capacity() - std::min(taken_count(), capacity());
}

bool Membership::is_settled() const {
    return !expects_anyone() && leaving_.empty() &&
           std::ranges::all_of(roster_.seats(),
                               [](const auto& seat) { return seat.second.holder.has_value(); });
}

SavedMembership Membership::save() const {
    SavedMembership saved{
        .first_epoch = first_epoch_, .client_epoch = client_epoch_, .is_locked = is_locked_};
    for (const auto& [id, entry] : players_) {
        saved.seats.push_back({.player = entry.player,
                               .token = roster_.seats().at(id).token,
                               .last_input = entry.inbox.last_input(),
                               .last_event_handled = entry.inbox.events_before(),
                               .unanswered_requests = players_.requests().unanswered(id),
                               .takeovers = roster_.seats().at(id).takeovers});
    }
    return saved;
}

void Membership::restore(const SavedMembership& saved, bool was_handed_over, TimePoint now) {
    first_epoch_ = saved.first_epoch;
    if (was_handed_over) client_epoch_ = saved.client_epoch;
    // Newcomers name epoch 0, and would all be taken for players whose seats have expired.
    require_intact(client_epoch_ != 0, "it has no epoch");
    is_locked_ = saved.is_locked;
    for (const SavedSeat& seat : saved.seats) {
        roster_.hold(seat.player.id, {.token = seat.token,
                                      .expires = restored_expiry(now),
                                      .takeovers = seat.takeovers,
                                      .takeover_step = was_handed_over ? 1 : takeover_step_after_rollback});
        players_.restore(seat.player, was_handed_over ? seat.last_input : 0,
                         was_handed_over ? seat.last_event_handled : 0);
        // After a rollback the new epoch tells the clients that their requests are lost.
        if (!was_handed_over) continue;
        for (const std::uint64_t request : seat.unanswered_requests)
            players_.requests().lose(seat.player.id, request);
    }
}

void Membership::handle_host_restore(TimePoint now) {
    announcement_deadline_ = now + announcement_time;
    std::vector<PlayerId> gone;
    for (const auto& [player, seat] : roster_.seats()) {
        roster_.set_expiry(player, restored_expiry(now));
        if (seat.token.empty()) gone.push_back(player);
    }
    for (const PlayerId player : gone) unseat(player);
}

PlayerId Membership::player_named(const std::string& sub) const {
    for (const auto& [id, entry] : players_) {
        if (entry.player.claims.value_or("sub", "") == sub) return id;
    }
    return 0;
}

TimePoint Membership::restored_expiry(TimePoint now) const {
    return now + std::max(definition_.grace, announcement_time);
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

void Membership::dismiss(MemberKey key, const Closure& closure) {
    publisher_.dismiss(key, closure);
    roster_.remove(key, {});
}

void Membership::unseat(PlayerId player) {
    leaving_.erase(player);
    reservations_.erase(player);
    roster_.unseat(player);
    players_.leave(player);
}

void Membership::finish_leaving(bool is_urgent) {
    // A room that has been handed over must not change.
    if (!lifecycle_.is_ticking()) return;
    for (auto next = leaving_.begin(); next != leaving_.end();) {
        const PlayerId player = *next++;
        if (!is_urgent && players_.at(player).inbox.has_event()) continue;
        const MemberKey key = roster_.seat_of(player)->holder.value();
        roster_.remove(key, {});
        unseat(player);
        publisher_.dismiss(key, {CloseCode::normal, std::string{client_left_reason}});
    }
}

}  // namespace tickwire
