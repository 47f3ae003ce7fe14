#include "services/simulation/placing/reservations.hpp"

#include "services/bus/room_command.hpp"
#include "services/simulation/checkpoint/damage.hpp"

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

auto has_holder_of(const v1::Reservation& terms) {
    return [&terms](const Reservations::Entry& entry) {
        return entry.terms.key() == terms.key() && entry.terms.sub() == terms.sub();
    };
}

}  // namespace

void Reservations::add(const v1::Reservation& terms, PlayerId player, TimePoint now) {
    const auto found = std::ranges::find_if(entries_, has_holder_of(terms));
    Entry& entry = found != entries_.end() ? *found : entries_.emplace_back(Entry{.player = player});
    entry.terms = terms;
    entry.expires = now + seat_wait(terms.lifetime_ms());
    ++change_count_;
}

bool Reservations::contains(const v1::Reservation& terms) const {
    return std::ranges::any_of(entries_, has_holder_of(terms));
}

Reservations::Entry* Reservations::find(const std::string& key, const std::string& sub) {
    const auto found = std::ranges::find_if(entries_, [&](const Entry& entry) {
        const v1::Reservation& terms = entry.terms;
        return (terms.key().empty() ? key.empty() : is_same_secret(terms.key(), key)) &&
               (terms.sub().empty() || terms.sub() == sub);
    });
    return found == entries_.end() ? nullptr : &*found;
}

Reservations::Entry* Reservations::claimed_by(MemberKey member) {
    const auto found = std::ranges::find(entries_, std::optional{member}, &Entry::claimant);
    return found == entries_.end() ? nullptr : &*found;
}

void Reservations::release(PlayerId player) {
    for (Entry& entry : entries_) {
        if (entry.player == player) entry.player = 0;
    }
}

void Reservations::erase(PlayerId player) {
    change_count_ += std::erase_if(entries_, [player](const Entry& entry) { return entry.player == player; });
}

void Reservations::clear() {
    change_count_ += std::exchange(entries_, {}).size();
}

void Reservations::expire(TimePoint now) {
    change_count_ += std::erase_if(entries_, [now](const Entry& entry) { return entry.expires <= now; });
}

std::size_t Reservations::unused_count() const {
    return static_cast<std::size_t>(std::ranges::count_if(entries_, [this](const Entry& entry) {
        return entry.player == 0 && !(entry.claimant && roster_.members().contains(*entry.claimant));
    }));
}

void Reservations::save(v1::Checkpoint& checkpoint) const {
    for (const Entry& entry : entries_) {
        v1::Checkpoint::ReservedSeat& saved = *checkpoint.add_reservations();
        *saved.mutable_terms() = entry.terms;
        saved.set_player(entry.player);
    }
}

void Reservations::restore(const v1::Checkpoint& checkpoint, TimePoint now) {
    require_intact(std::cmp_less_equal(checkpoint.reservations_size(), max_reservations),
                   "it has too many reservations");
    for (const v1::Checkpoint::ReservedSeat& saved : checkpoint.reservations()) {
        require_intact(!check_reservation(saved.terms()), "a reservation is wrong");
        // A hosted room's seats are saved as its host had them, which may be from before the player came.
        add(saved.terms(), roster_.seats().contains(saved.player()) ? saved.player() : 0, now);
    }
}

}  // namespace tickwire
