#pragma once

#include "services/gateway/rooms/catalog.hpp"

#include <tickwire/v1/bus.pb.h>

// Not in `tickwire::testing`, which would hide GoogleTest's namespace from the tests that have no Match.
namespace tickwire {

/// A Catalog for which the test plays the simulation.
class FedCatalog {
public:
    void put(const RoomListing& listing, bool is_unlisted = false) {
        v1::Catalog::Room room = named({listing.game, listing.name});
        room.set_players(static_cast<std::uint32_t>(listing.players));
        room.set_capacity(static_cast<std::uint32_t>(listing.capacity));
        room.set_locked(listing.locked);
        room.mutable_metadata()->insert(listing.metadata.begin(), listing.metadata.end());
        room.set_unlisted(is_unlisted);
        send(room);
    }

    void close(const RoomAddress& address) {
        v1::Catalog::Room room = named(address);
        room.set_is_gone(true);
        send(room);
    }

    Catalog catalog;

private:
    static v1::Catalog::Room named(const RoomAddress& address) {
        v1::Catalog::Room room;
        room.set_game(address.game);
        room.set_name(address.room);
        return room;
    }

    void send(const v1::Catalog::Room& room) {
        v1::Catalog message;
        message.set_serial(++serial_);
        *message.add_rooms() = room;
        catalog.handle(message);
    }

    std::uint64_t serial_ = 0;
};

}  // namespace tickwire
