#include "services/gateway/rooms/catalog.hpp"

#include "proto/model/room_texts.hpp"

#include <tickwire/v1/bus.pb.h>

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

class CatalogSubscription final : public Bus::Subscription {
public:
    CatalogSubscription(std::list<Catalog::Listener>& listeners, Catalog::Listener listener)
        : listeners_(listeners), own_(listeners.insert(listeners.end(), std::move(listener))) {}
    ~CatalogSubscription() override { listeners_.erase(own_); }

private:
    std::list<Catalog::Listener>& listeners_;
    std::list<Catalog::Listener>::iterator own_;
};

CatalogEntry entry_in(const v1::Catalog::Room& room, std::uint64_t simulation) {
    return {.listing = {room.game(), room.name(), room.players(), room.capacity(), room.locked(),
                        to_text_map(room.metadata())},
            .is_unlisted = room.unlisted(),
            .is_open_to_quick_join = room.open_to_quick_join(),
            .simulation = simulation,
            .epoch = room.epoch()};
}

}  // namespace

const CatalogEntry* Catalog::find(const RoomAddress& address) const {
    const auto found = rooms_.find(address);
    return found == rooms_.end() ? nullptr : &found->second.front().entry;
}

std::unique_ptr<Bus::Subscription> Catalog::follow(Listener listener) const {
    return std::make_unique<CatalogSubscription>(listeners_, std::move(listener));
}

void Catalog::handle(const v1::Catalog& message) {
    Stream& stream = streams_[message.simulation()];
    if (message.serial() <= stream.serial) return;
    if (message.serial() != stream.serial + 1) stream = {.has_gap = true};
    stream.serial = message.serial();
    if (message.starts_whole()) stream.whole_start = message.serial();

    for (const v1::Catalog::Room& room : message.rooms()) {
        const RoomAddress address{room.game(), room.name()};
        room.is_gone() ? drop(address, message.simulation())
                       : put(address, {entry_in(room, message.simulation()), message.serial()});
    }
    if (message.ends_whole() && stream.whole_start != 0 && std::exchange(stream.has_gap, false))
        sweep(message.simulation(), stream.whole_start);
}

bool Catalog::is_behind(std::uint64_t simulation, std::uint64_t serial) const {
    const auto found = streams_.find(simulation);
    const Stream stream = found == streams_.end() ? Stream{} : found->second;
    return stream.has_gap || stream.serial < serial;
}

void Catalog::forget(std::uint64_t simulation) {
    if (streams_.erase(simulation) > 0) sweep(simulation, UINT64_MAX);
}

void Catalog::put(const RoomAddress& address, Claim claim) {
    std::vector<Claim>& claims = rooms_[address];
    const auto own = std::ranges::find(claims, claim.entry.simulation,
                                       [](const Claim& other) { return other.entry.simulation; });
    const bool has_changed = own == claims.end() || own->entry != claim.entry;
    (own == claims.end() ? claims.emplace_back() : *own) = std::move(claim);
    std::ranges::sort(claims, std::greater{}, [](const Claim& other) { return other.entry.epoch; });
    if (has_changed) notify(address);
}

void Catalog::drop(const RoomAddress& address, std::uint64_t simulation) {
    const auto found = rooms_.find(address);
    const auto is_own = [&](const Claim& claim) { return claim.entry.simulation == simulation; };
    if (found == rooms_.end() || std::erase_if(found->second, is_own) == 0) return;
    if (found->second.empty()) rooms_.erase(found);
    notify(address);
}

void Catalog::sweep(std::uint64_t simulation, std::uint64_t serial) {
    const auto is_stale = [&](const Claim& claim) {
        return claim.entry.simulation == simulation && claim.serial < serial;
    };
    std::vector<RoomAddress> stale;
    for (const auto& [address, claims] : rooms_) {
        if (std::ranges::any_of(claims, is_stale)) stale.push_back(address);
    }
    for (const RoomAddress& address : stale) drop(address, simulation);
}

void Catalog::notify(const RoomAddress& address) const {
    const CatalogEntry* entry = find(address);
    for (const Listener& listener : listeners_) listener(address, entry);
}

}  // namespace tickwire
