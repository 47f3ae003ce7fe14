#include "services/gateway/rooms/directory.hpp"

#include "proto/mapping/mapping.hpp"

#include <tickwire/v1/bus.pb.h>

#include <algorithm>

namespace tickwire {
namespace {

/// After two missed heartbeats, a simulation gets a room only if no other can take it.
constexpr Duration suspect_after = std::chrono::milliseconds{600};
/// As in `FailureDetector`.
constexpr Duration dead_after = std::chrono::seconds{2};
constexpr Duration forget_after = std::chrono::seconds{3};
/// Hosts may declare any number of games over time. Past this many the set is cleared, and the next
/// heartbeats restore the games that are still offered.
constexpr std::size_t max_remembered_games = 4096;

}  // namespace

Directory::Directory(Bus& bus)
    : bus_(bus),
      heartbeats_(bus.subscribe(subjects::heartbeat, std::bind_front(&Directory::handle_heartbeat, this))),
      catalogs_(bus.subscribe(subjects::catalog, std::bind_front(&Directory::handle_catalog, this))) {
    bus.publish(subjects::roll_call, {});
}

void Directory::handle_heartbeat(std::string_view payload, TimePoint now) {
    const auto beat = parse<v1::Heartbeat>(payload);
    if (!beat) return;
    if (games_.size() > max_remembered_games) games_.clear();
    games_.insert(beat->games().begin(), beat->games().end());
    games_.insert(beat->offered_games().begin(), beat->offered_games().end());
    const bool is_reachable = beat->bus_version() == subjects::bus_version;
    SimulationInfo& simulation = simulations_[beat->simulation()] = {
        .last_heard = now,
        .is_active = is_reachable && !beat->draining(),
        .restricted_games = {beat->restricted_games().begin(), beat->restricted_games().end()},
        .spare_rooms = beat->spare_rooms()};
    if (simulation.is_active)
        simulation.games.insert(beat->offered_games().begin(), beat->offered_games().end());
    if (catalog_.is_behind(beat->simulation(), beat->catalog_serial()))
        bus_.publish(subjects::catalog_request(beat->simulation()), {});
}

void Directory::handle_catalog(std::string_view payload, TimePoint now) {
    const auto message = parse<v1::Catalog>(payload);
    if (!message) return;
    // The heartbeat follows. Should it not, the simulation is forgotten like any other.
    simulations_.try_emplace(message->simulation(), SimulationInfo{.last_heard = now});
    catalog_.handle(*message);
}

void Directory::advance(TimePoint now) {
    std::erase_if(simulations_, [&](const auto& entry) {
        const bool is_gone = now - entry.second.last_heard > forget_after;
        if (is_gone) catalog_.forget(entry.first);
        return is_gone;
    });
}

bool Directory::serves(std::string_view game) const {
    return std::ranges::any_of(simulations_,
                               [&](const auto& entry) { return entry.second.games.contains(game); });
}

bool Directory::has_active_simulation() const {
    return std::ranges::any_of(simulations_, [](const auto& entry) { return entry.second.is_active; });
}

bool Directory::is_takeover_due(TimePoint now) const {
    return std::ranges::any_of(
        simulations_, [now](const auto& entry) { return now - entry.second.last_heard >= dead_after; });
}

bool Directory::lets_clients_create(std::string_view game) const {
    return std::ranges::none_of(
        simulations_, [&](const auto& entry) { return entry.second.restricted_games.contains(game); });
}

std::optional<std::uint64_t> Directory::choose_simulation(const std::string& game, TimePoint now) {
    const auto best = std::ranges::max_element(simulations_, {}, [&](const auto& entry) {
        const SimulationInfo& simulation = entry.second;
        return std::tuple{simulation.games.contains(game), now - simulation.last_heard < suspect_after,
                          simulation.spare_rooms};
    });
    if (best == simulations_.end() || !best->second.games.contains(game)) return std::nullopt;
    // Otherwise a burst of rooms between two heartbeats would all go to one simulation.
    if (best->second.spare_rooms > 0) --best->second.spare_rooms;
    return best->first;
}

std::optional<Directory::Placer> Directory::choose_placer(const std::string& game, TimePoint now,
                                                          Duration extra_patience) const {
    std::optional<Placer> live;
    std::optional<Placer> suspect;
    for (const auto& [id, simulation] : simulations_) {
        if (!simulation.games.contains(game)) continue;
        std::optional<Placer>& placer =
            now - simulation.last_heard < suspect_after + extra_patience ? live : suspect;
        if (!placer) placer = {id};
        ++placer->simulations;
    }
    return live ? live : suspect;
}

}  // namespace tickwire
