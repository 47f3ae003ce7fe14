#pragma once

#include "services/bus/bus.hpp"
#include "services/bus/catalog_entry.hpp"

#include <functional>
#include <list>
#include <map>
#include <memory>
#include <ranges>
#include <vector>

namespace tickwire {

namespace v1 {
class Catalog;
}

/// The open rooms of the whole deployment, as the simulations report them, typically a quarter of a second
/// late. It has the unlisted rooms too.
class Catalog {
public:
    /// The entry is null for a room that is gone. A listener must not start or end a subscription.
    using Listener = std::function<void(const RoomAddress&, const CatalogEntry*)>;

    Catalog() = default;
    Catalog(const Catalog&) = delete;
    Catalog& operator=(const Catalog&) = delete;

    /// Null if no simulation lists the room.
    [[nodiscard]] const CatalogEntry* find(const RoomAddress& address) const;
    /// The entries after this address, in order of game, then name.
    [[nodiscard]] auto after(const RoomAddress& address = {}) const {
        return std::ranges::subrange{rooms_.upper_bound(address), rooms_.end()} |
               std::views::transform(
                   [](const auto& room) -> const CatalogEntry& { return room.second.front().entry; });
    }
    [[nodiscard]] std::size_t size() const { return rooms_.size(); }

    /// Calls the listener after each change of a room. The subscription must not outlive the catalog.
    [[nodiscard]] std::unique_ptr<Bus::Subscription> follow(Listener listener) const;

    void handle(const v1::Catalog& message);
    /// Whether anything is missing of a simulation whose last Catalog had this serial.
    [[nodiscard]] bool is_behind(std::uint64_t simulation, std::uint64_t serial) const;
    void forget(std::uint64_t simulation);

private:
    struct Claim {
        CatalogEntry entry;
        /// Of the last Catalog that had the room.
        std::uint64_t serial = 0;
    };

    /// How far the Catalogs of one simulation have been read.
    struct Stream {
        std::uint64_t serial = 0;
        bool has_gap = false;
        /// The serial that began a list of all rooms, if nothing has been missed since. Otherwise 0.
        std::uint64_t whole_start = 0;
    };

    void put(const RoomAddress& address, Claim claim);
    void drop(const RoomAddress& address, std::uint64_t simulation);
    /// Drops the simulation's rooms that no Catalog has had from this serial on.
    void sweep(std::uint64_t simulation, std::uint64_t serial);
    void notify(const RoomAddress& address) const;

    /// Highest epoch first. A room has several claims only while it moves.
    std::map<RoomAddress, std::vector<Claim>> rooms_;
    std::map<std::uint64_t, Stream> streams_;
    mutable std::list<Listener> listeners_;
};

}  // namespace tickwire
