#include "services/simulation/membership/roster.hpp"

#include <openssl/crypto.h>

namespace tickwire {

bool is_same_secret(const std::string& secret, const std::string& guess) {
    return !secret.empty() && secret.size() == guess.size() &&
           CRYPTO_memcmp(secret.data(), guess.data(), secret.size()) == 0;
}

Roster::Member& Roster::add(MemberKey key, Member member) {
    if (member.is_spectator) ++spectator_count_;
    return members_[key] = std::move(member);
}

void Roster::remove(MemberKey key, TimePoint expires) {
    const auto node = members_.extract(key);
    if (node && node.mapped().is_spectator) --spectator_count_;
    if (!node || node.mapped().player == 0) return;
    Seat& held = seats_.at(node.mapped().player);
    held.holder.reset();
    held.expires = expires;
}

PlayerId Roster::seat(MemberKey key) {
    Member& member = members_.at(key);
    const PlayerId former = member.former_player;
    const bool keeps_id = former != 0 && former < first_player_ && !seats_.contains(former);
    const PlayerId player = keeps_id ? former : next_player_++;
    seats_[player].token = std::move(member.token);
    reseat(key, player, member.takeovers);
    ++change_count_;
    return player;
}

void Roster::unseat(PlayerId player) {
    seats_.erase(player);
    ++change_count_;
}

void Roster::reseat(MemberKey key, PlayerId player, std::uint32_t takeovers) {
    Seat& seat = seats_.at(player);
    seat.holder = key;
    if (takeovers >= seat.takeovers + seat.takeover_step) seat.takeover_step = 1;
    seat.takeovers = takeovers;
    members_.at(key).player = player;
}

void Roster::count_private_events(PlayerId player, std::uint64_t count) {
    if (const auto found = seats_.find(player); found != seats_.end()) found->second.private_events += count;
}

Roster::Member* Roster::find(MemberKey key) {
    const auto found = members_.find(key);
    return found == members_.end() ? nullptr : &found->second;
}

const Roster::Seat* Roster::seat_of(PlayerId player) const {
    const auto found = seats_.find(player);
    return found == seats_.end() ? nullptr : &found->second;
}

PlayerId Roster::player_of(MemberKey key) const {
    const auto found = members_.find(key);
    return found == members_.end() ? 0 : found->second.player;
}

PlayerId Roster::player_with(const std::string& token) const {
    for (const auto& [player, held] : seats_) {
        if (is_same_secret(held.token, token)) return player;
    }
    return 0;
}

PlayerId Roster::expired_player(TimePoint now) const {
    for (const auto& [player, held] : seats_) {
        if (!held.holder && held.expires <= now) return player;
    }
    return 0;
}

std::size_t Roster::reserved_count() const {
    std::size_t count = seats_.size();
    for (const auto& [key, member] : members_) count += !member.is_spectator && member.player == 0 ? 1 : 0;
    return count;
}

}  // namespace tickwire
