#pragma once

#include "services/gateway/rooms/catalog.hpp"

#include <map>
#include <optional>
#include <set>
#include <string_view>
#include <vector>

namespace tickwire {

/// The simulations, games and rooms that a gateway has heard of.
class Directory {
public:
    /// Subscribes to the heartbeats and the catalogs, and asks every simulation for its own.
    explicit Directory(Bus& bus);

    /// Forgets the simulations whose heartbeats have stopped, and their rooms.
    void advance(TimePoint now);

    /// Every game that has been offered, even if no simulation runs it now.
    [[nodiscard]] const std::set<std::string>& games() const { return games_; }
    /// Whether any simulation takes new rooms of this game.
    [[nodiscard]] bool serves(std::string_view game) const;
    /// Whether any simulation is up and not draining, even one that has no game.
    [[nodiscard]] bool has_active_simulation() const;
    /// False if any simulation says so. See `GameDefinition::clients_create_rooms`.
    [[nodiscard]] bool lets_clients_create(std::string_view game) const;
    [[nodiscard]] const Catalog& catalog() const { return catalog_; }

    /// The simulation that should take a new room of this game: the one with the most spare rooms.
    [[nodiscard]] std::optional<std::uint64_t> choose_simulation(const std::string& game, TimePoint now);

    /// The room to try for a player who named none. Such rooms are called `game`, `game-2`, `game-3`..., so
    /// that gateways which open a room at the same moment open the same room. Open rooms are filled first.
    [[nodiscard]] RoomAddress choose_room(const std::string& game) const;

    /// Makes `choose_room` skip a room that has refused a player, until the next heartbeat.
    void avoid(const RoomAddress& address) { avoided_.insert(address); }

private:
    struct SimulationInfo {
        TimePoint last_heard{};
        /// It takes rooms from this gateway: it has the same version of the bus, and is not draining.
        bool is_active = false;
        /// Players who name no room may be sent to its rooms. Those of a draining host are left to end.
        bool takes_players = false;
        /// Empty while the simulation is draining.
        std::set<std::string, std::less<>> games;
        std::set<std::string, std::less<>> restricted_games;
        std::uint64_t spare_rooms = 0;
    };

    void handle_heartbeat(std::string_view payload, TimePoint now);
    void handle_catalog(std::string_view payload, TimePoint now);
    [[nodiscard]] bool has_free_seat(const RoomAddress& address) const;

    Bus& bus_;
    std::map<std::uint64_t, SimulationInfo> simulations_;
    std::set<std::string> games_;
    Catalog catalog_;
    std::set<RoomAddress> avoided_;
    std::unique_ptr<Bus::Subscription> heartbeats_;
    std::unique_ptr<Bus::Subscription> catalogs_;
};

}  // namespace tickwire
