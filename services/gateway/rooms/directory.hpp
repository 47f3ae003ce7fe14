#pragma once

#include "services/bus/subjects.hpp"

#include <tickwire/room_info.hpp>

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace tickwire {

/// The simulations, games and rooms that a gateway has heard of.
class Directory {
public:
    void handle_heartbeat(std::string_view payload, TimePoint now);
    void handle_catalog(std::string_view payload);
    /// Forgets the simulations that have fallen silent, and their rooms.
    void advance(TimePoint now);

    /// All that have ever been offered.
    [[nodiscard]] const std::set<std::string>& games() const { return games_; }
    /// Whether any simulation takes new rooms of this game.
    [[nodiscard]] bool serves(std::string_view game) const;
    /// Whether any simulation is up and not draining, even one that has no game.
    [[nodiscard]] bool has_active_simulation() const;
    [[nodiscard]] std::vector<RoomListing> rooms() const;
    [[nodiscard]] bool lists(const RoomAddress& address) const { return rooms_.contains(address); }

    /// The simulation that should take a room of this game: the one with the most to spare.
    [[nodiscard]] std::optional<std::uint64_t> choose_simulation(const std::string& game, TimePoint now);

    /// Where a player who named no room should try. Such rooms are called `game`, `game-2`, `game-3`..., so
    /// that gateways which open one at the same moment open the same one. Open rooms are filled first.
    [[nodiscard]] RoomAddress choose_room(const std::string& game) const;

    /// Keeps `choose_room` away from a room that has turned a player down, until the next catalog.
    void avoid(const RoomAddress& address) { avoided_.insert(address); }

private:
    struct SimulationInfo {
        TimePoint last_heard{};
        bool is_draining = false;
        /// Empty while it is draining.
        std::set<std::string, std::less<>> games;
        std::uint64_t spare_rooms = 0;
    };

    struct Entry {
        std::uint64_t simulation = 0;
        RoomListing listing;
    };

    [[nodiscard]] bool has_free_seat(const RoomAddress& address) const;
    void forget_rooms_of(std::uint64_t simulation);

    std::map<std::uint64_t, SimulationInfo> simulations_;
    std::set<std::string> games_;
    std::map<RoomAddress, Entry> rooms_;
    std::set<RoomAddress> avoided_;
};

}  // namespace tickwire
