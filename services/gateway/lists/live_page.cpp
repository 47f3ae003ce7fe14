#include "services/gateway/lists/live_page.hpp"

#include <utility>

namespace tickwire {

LivePage::LivePage(const Catalog& catalog, const RoomQuery& query)
    : catalog_(catalog), query_(query), searched_to_(query.after) {
    fill();
    changed_.clear();
}

void LivePage::handle_change(const RoomAddress& address, const CatalogEntry* entry) {
    if (searched_to_ && address > *searched_to_) return;
    if (entry == nullptr || !query_.selects(*entry)) return remove(address);
    add(address);
    if (rooms_.size() <= query_.limit) return;
    remove(RoomAddress{*rooms_.rbegin()});
    searched_to_ = *rooms_.rbegin();
}

std::optional<ListUpdate> LivePage::take_changes() {
    fill();
    if (changed_.empty()) return std::nullopt;
    ListUpdate update{.is_change = true};
    for (const auto& [address, was_shown] : std::exchange(changed_, {})) {
        if (rooms_.contains(address)) {
            update.rooms.push_back(&catalog_.find(address)->listing);
        } else {
            update.gone.push_back(address);
        }
    }
    return update;
}

ListUpdate LivePage::whole() const {
    ListUpdate update;
    for (const RoomAddress& address : rooms_) update.rooms.push_back(&catalog_.find(address)->listing);
    return update;
}

void LivePage::add(const RoomAddress& address) {
    changed_.try_emplace(address, !rooms_.insert(address).second);
}

void LivePage::remove(const RoomAddress& address) {
    if (rooms_.erase(address) == 0) return;
    const auto [change, is_new] = changed_.try_emplace(address, true);
    if (!change->second) changed_.erase(change);
}

void LivePage::fill() {
    if (!searched_to_ || rooms_.size() == query_.limit) return;
    RoomQuery rest = query_;
    rest.after = *std::exchange(searched_to_, std::nullopt);
    rest.limit = query_.limit.value() - rooms_.size();
    for (const RoomListing* room : find_rooms(catalog_, rest)) add(address_of(*room));
    if (rooms_.size() == query_.limit) searched_to_ = *rooms_.rbegin();
}

}  // namespace tickwire
