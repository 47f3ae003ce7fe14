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
    /// Whether a simulation has just been silent for long enough that its peers may take its rooms.
    [[nodiscard]] bool is_takeover_due(TimePoint now) const;
    /// False if any simulation says so. See `GameDefinition::clients_create_rooms`.
    [[nodiscard]] bool lets_clients_create(std::string_view game) const;
    [[nodiscard]] const Catalog& catalog() const { return catalog_; }

    /// The simulation that should take a new room of this game: the one with the most spare rooms.
    [[nodiscard]] std::optional<std::uint64_t> choose_simulation(const std::string& game, TimePoint now);

    struct Placer {
        std::uint64_t id = 0;
        /// How many offer the game.
        std::uint32_t simulations = 0;
    };

    /// The simulation that places the game's quick joins: the live one with the lowest id, on which all
    /// gateways agree. Its heartbeats may be `extra_patience` later than usual before it is replaced.
    [[nodiscard]] std::optional<Placer> choose_placer(const std::string& game, TimePoint now,
                                                      Duration extra_patience = {}) const;

private:
    struct SimulationInfo {
        TimePoint last_heard{};
        /// It takes rooms from this gateway: it has the same version of the bus, and is not draining.
        bool is_active = false;
        /// Empty while the simulation is draining.
        std::set<std::string, std::less<>> games;
        std::set<std::string, std::less<>> restricted_games;
        std::uint64_t spare_rooms = 0;
    };

    void handle_heartbeat(std::string_view payload, TimePoint now);
    void handle_catalog(std::string_view payload, TimePoint now);

    Bus& bus_;
    std::map<std::uint64_t, SimulationInfo> simulations_;
    std::set<std::string> games_;
    Catalog catalog_;
    std::unique_ptr<Bus::Subscription> heartbeats_;
    std::unique_ptr<Bus::Subscription> catalogs_;
};

}  // namespace tickwire
