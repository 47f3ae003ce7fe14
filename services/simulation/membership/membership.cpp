#include "services/simulation/membership/membership.hpp"

#include "proto/codec/protocol.hpp"
#include "proto/model/audience.hpp"
#include "services/bus/room_command.hpp"
#include "services/simulation/checkpoint/damage.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// A rollback forgets the latest takeovers, and their clients must not outrank a client that comes later.
constexpr std::uint32_t takeover_step_after_rollback = 1024;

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
