#include "services/simulation/cluster/version_router.hpp"

#include <algorithm>
#include <string>

namespace tickwire {

void VersionRouter::handle_heartbeat(const v1::Heartbeat& heartbeat, TimePoint now) {
    if (heartbeat.checkpoint_version() > options_.checkpoint_version && heartbeat.simulation() != options_.id)
        newer_peers_[heartbeat.simulation()] = {heartbeat, now};
    std::erase_if(newer_peers_, [now](const auto& entry) {
        return now - entry.second.last_heard >= FailureDetector::dead_after;
    });
}

void VersionRouter::route(const v1::Summons& request, std::uint32_t version, TimePoint now) {
    const RoomAddress address{request.game(), request.room()};
    log_once(address, version, now);
    if (v1::Heartbeat* peer = choose_peer(address.game, version)) {
        // Or a burst of rooms between two heartbeats would all go to one peer.
        if (peer->spare_rooms() > 0) peer->set_spare_rooms(peer->spare_rooms() - 1);
        // The request cannot come back, since it only ever moves to a newer version.
        bus_.publish(subjects::summons(peer->simulation()), request.SerializeAsString());
    } else if (detector_.has_heard_all_peers()) {
        v1::RoomMessage refusal;
        refusal.set_has_no_place(true);
        refusal.set_needs_newer_simulation(true);
        bus_.publish(subjects::from_room(address), refusal.SerializeAsString());
    }
}

v1::Heartbeat* VersionRouter::choose_peer(const std::string& game, std::uint32_t version) {
    v1::Heartbeat* best = nullptr;
    for (auto& [id, peer] : newer_peers_) {
        v1::Heartbeat& heartbeat = peer.heartbeat;
        const bool can_take_room = heartbeat.checkpoint_version() >= version && !heartbeat.draining() &&
                                   heartbeat.bus_version() == subjects::bus_version &&
                                   std::ranges::count(heartbeat.offered_games(), game) > 0;
        if (can_take_room && (best == nullptr || heartbeat.spare_rooms() > best->spare_rooms()))
            best = &heartbeat;
    }
    return best;
}

void VersionRouter::log_once(const RoomAddress& address, std::uint32_t version, TimePoint now) {
    if (!options_.notify || logged_rooms_.contains(address) || !log_budget_.spend(now)) return;
    if (logged_rooms_.size() == max_logged_rooms) logged_rooms_.clear();
    logged_rooms_.insert(address);
    options_.notify({.text = "room " + address.game + "/" + address.room +
                             " is left to a newer simulation: its checkpoint is of version " +
                             std::to_string(version) + ", and this build reads up to " +
                             std::to_string(options_.checkpoint_version),
                     .is_failure = true});
}

}  // namespace tickwire
