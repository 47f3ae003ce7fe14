#include "services/simulation/matchmaking/waiting_list.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {

std::vector<WaitingList::Id> WaitingList::rivals_of(const Waiter& newcomer) const {
    std::vector<Id> rivals;
    const Id with_key = id_of(newcomer.key);
    if (with_key != 0) rivals.push_back(with_key);
    const auto with_sub = by_sub_.find(newcomer.player.sub);
    if (with_sub != by_sub_.end() && with_sub->second != with_key) rivals.push_back(with_sub->second);
    return rivals;
}

std::optional<Closure> WaitingList::add(Waiter newcomer) {
    if (auto refusal = refusal_of(newcomer)) return refusal;
    const Id id = ++last_id_;
    Waiter& waiter = waiters_[id] = std::move(newcomer);
    const auto place = places_.extract(waiter.key);
    waiter.since = place ? std::min(place.mapped().since, waiter.entered) : waiter.entered;
    by_key_[waiter.key] = id;
    if (!waiter.player.sub.empty()) by_sub_[waiter.player.sub] = id;
    if (!waiter.party.empty()) {
        parties_[waiter.party].push_back(id);
        touch(parties_[waiter.party]);
    }
    return std::nullopt;
}

void WaitingList::remove(Id id) {
    const auto node = waiters_.extract(id);
    const Waiter& waiter = node.mapped();
    by_key_.erase(waiter.key);
    by_sub_.erase(waiter.player.sub);
    const auto party = parties_.find(waiter.party);
    if (party == parties_.end()) return;
    std::erase(party->second, id);
    party->second.empty() ? void(parties_.erase(party)) : touch(party->second);
}

void WaitingList::hold_place(Id id, TimePoint now) {
    const Waiter& waiter = waiters_.at(id);
    if (places_.size() < max_players) places_[waiter.key] = {waiter.since, now + place_held_for};
}

void WaitingList::release_places(TimePoint now) {
    std::erase_if(places_, [now](const auto& place) { return place.second.expires <= now; });
}

WaitingList::Id WaitingList::id_of(const std::string& key) const {
    const auto found = by_key_.find(key);
    return found == by_key_.end() ? 0 : found->second;
}

Waiter* WaitingList::find(Id id) {
    const auto found = waiters_.find(id);
    return found == waiters_.end() ? nullptr : &found->second;
}

std::size_t WaitingList::missing_with(const Waiter& waiter) const {
    return waiter.party.empty() ? 0 : waiter.party_size - parties_.at(waiter.party).size();
}

Duration WaitingList::ticket_wait_of(const Waiter& waiter, TimePoint now) const {
    if (waiter.party.empty()) return now - waiter.since;
    if (missing_with(waiter) > 0) return {};
    Duration shortest = Duration::max();
    for (const Id id : parties_.at(waiter.party)) shortest = std::min(shortest, now - waiters_.at(id).since);
    return shortest;
}

WaitingList::Tickets WaitingList::tickets(TimePoint now) const {
    const auto is_unrated = [this](Id id) { return waiters_.at(id).unrated_claims.has_value(); };
    std::vector<std::pair<Duration, std::vector<Id>>> ready;
    for (const auto& [id, waiter] : waiters_) {
        if (!waiter.party.empty() && parties_.at(waiter.party).front() != id) continue;
        std::vector<Id> members = waiter.party.empty() ? std::vector{id} : parties_.at(waiter.party);
        if (members.size() == waiter.party_size && std::ranges::none_of(members, is_unrated))
            ready.emplace_back(ticket_wait_of(waiter, now), std::move(members));
    }
    std::ranges::sort(ready, {},
                      [](const auto& entry) { return std::pair{-entry.first, entry.second.front()}; });

    Tickets result;
    for (auto& [waited, members] : ready) {
        Ticket& ticket = result.tickets.emplace_back(Ticket{.waited = waited});
        for (const Id id : members)
            ticket.rating += ticket.players.emplace_back(waiters_.at(id).player).rating;
        ticket.rating /= static_cast<double>(members.size());
        result.waiters.push_back(std::move(members));
    }
    return result;
}

std::optional<Closure> WaitingList::refusal_of(const Waiter& newcomer) const {
    if (waiters_.size() >= max_players)
        return Closure{CloseCode::room_full,
                       "the queue is full, with " + std::to_string(max_players) + " players"};
    const auto party = parties_.find(newcomer.party);
    if (party == parties_.end()) return std::nullopt;
    const std::size_t size = waiters_.at(party->second.front()).party_size;
    if (newcomer.party_size != size)
        return Closure{CloseCode::refused, "the party's size is " + std::to_string(size)};
    if (party->second.size() == size) return Closure{CloseCode::room_full, "the party is complete"};
    return std::nullopt;
}

void WaitingList::touch(const std::vector<Id>& party) {
    for (const Id id : party) waiters_.at(id).next_progress = {};
}

}  // namespace tickwire
