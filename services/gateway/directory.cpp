#include "services/gateway/directory.hpp"

#include "proto/mapping/mapping.hpp"

#include <tickwire/limits.hpp>

namespace tickwire {
namespace {

RoomAddress numbered(const std::string& game, std::size_t number) {
    const std::string suffix = number == 1 ? "" : "-" + std::to_string(number);
    return {game, game.substr(0, limits::name_length - suffix.size()) + suffix};
}

}  // namespace

void Directory::handle_catalog(std::string_view payload) {
    const auto catalog = parse<v1::Catalog>(payload);
    if (!catalog) return;
    games_.insert(catalog->games().begin(), catalog->games().end());
    rooms_.clear();
    avoided_.clear();
    for (const v1::Catalog::Room& room : catalog->rooms()) {
        rooms_[{room.game(), room.name()}] = {room.game(), room.name(), room.players(), room.capacity(),
                                              room.locked()};
    }
}

std::vector<RoomListing> Directory::rooms() const {
    std::vector<RoomListing> listings;
    listings.reserve(rooms_.size());
    for (const auto& [address, listing] : rooms_) listings.push_back(listing);
    return listings;
}

RoomAddress Directory::choose(const std::string& game) const {
    // Rooms that have closed leave gaps in the numbers, so the search goes a little past the count of rooms.
    constexpr std::size_t gaps = 8;
    for (std::size_t number = 1; number <= rooms_.size() + gaps; ++number) {
        RoomAddress address = numbered(game, number);
        if (has_free_seat(address)) return address;
    }
    for (std::size_t number = 1;; ++number) {
        RoomAddress address = numbered(game, number);
        if (!rooms_.contains(address) && !avoided_.contains(address)) return address;
    }
}

bool Directory::has_free_seat(const RoomAddress& address) const {
    const auto found = rooms_.find(address);
    return found != rooms_.end() && !found->second.locked && found->second.players < found->second.capacity &&
           !avoided_.contains(address);
}

}  // namespace tickwire
