#include "services/simulation/cluster/catalog_publisher.hpp"

#include <tickwire/v1/bus.pb.h>

#include <boost/locale/encoding_utf.hpp>

#include <algorithm>
#include <utility>

namespace tickwire {
namespace {

/// More than a Catalog takes beside its rooms, and than a room's tag and length take.
constexpr std::size_t catalog_header_bytes = 32;
constexpr std::size_t room_framing_bytes = 4;

void write_entry(const CatalogEntry& entry, v1::Catalog::Room& room) {
    const RoomListing& listing = entry.listing;
    room.set_players(static_cast<std::uint32_t>(listing.players));
    room.set_capacity(static_cast<std::uint32_t>(std::min<std::size_t>(listing.capacity, UINT32_MAX)));
    room.set_locked(listing.locked);
    // One byte that is not UTF-8 would make the whole Catalog unreadable, so such bytes are left out.
    for (const auto& [name, value] : listing.metadata)
        (*room.mutable_metadata())[name] = boost::locale::conv::utf_to_utf<char>(value);
    room.set_unlisted(entry.is_unlisted);
    room.set_open_to_quick_join(entry.is_open_to_quick_join);
    room.set_epoch(entry.epoch);
}

}  // namespace

void CatalogPublisher::set(const RoomAddress& address, std::optional<CatalogEntry> entry) {
    const auto known = rooms_.find(address);
    if (known == rooms_.end() ? !entry : known->second == entry) return;
    changed_.insert(address);
    if (entry) {
        rooms_.insert_or_assign(address, *std::move(entry));
    } else {
        rooms_.erase(known);
    }
}

void CatalogPublisher::handle_roll_call() {
    is_whole_wanted_ = true;
    next_whole_ = {};
}

void CatalogPublisher::publish(TimePoint now) {
    const bool is_whole = is_whole_wanted_ && now >= next_whole_;
    if (is_whole) {
        is_whole_wanted_ = false;
        next_whole_ = now + min_whole_interval;
        for (const auto& [address, entry] : rooms_) changed_.insert(address);
    } else if (changed_.empty()) {
        return;
    }

    v1::Catalog catalog;
    std::size_t bytes = catalog_header_bytes;
    const auto send = [&] {
        catalog.set_simulation(simulation_);
        catalog.set_serial(++serial_);
        bus_.publish(subjects::catalog, catalog.SerializeAsString());
        catalog.Clear();
        bytes = catalog_header_bytes;
    };
    catalog.set_starts_whole(is_whole);
    for (const RoomAddress& address : std::exchange(changed_, {})) {
        v1::Catalog::Room room;
        room.set_game(address.game);
        room.set_name(address.room);
        const auto found = rooms_.find(address);
        found == rooms_.end() ? room.set_is_gone(true) : write_entry(found->second, room);
        const std::size_t size = room.ByteSizeLong() + room_framing_bytes;
        if (bytes + size > bus_.max_payload_bytes()) send();
        bytes += size;
        *catalog.add_rooms() = std::move(room);
    }
    catalog.set_ends_whole(is_whole);
    send();
}

}  // namespace tickwire
