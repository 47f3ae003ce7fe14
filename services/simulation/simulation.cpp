#include "services/simulation/simulation.hpp"

#include "proto/mapping/mapping.hpp"
#include "proto/model/detail.hpp"
#include "services/runtime/beat.hpp"
#include "services/simulation/cluster/room_owner.hpp"
#include "services/simulation/matchmaking/matcher.hpp"
#include "services/simulation/placing/placing.hpp"
#include "services/simulation/validation.hpp"

#include <algorithm>

namespace tickwire {

Simulation::Simulation(Bus& bus, Store& store, std::vector<GameDefinition> games, Options options)
    : bus_(bus),
      games_(std::move(games)),
      options_(std::move(options)),
      detector_(options_.id, options_.replaces_silent_peers),
      version_router_(std::make_unique<VersionRouter>(bus, detector_, options_)),
      context_(std::make_unique<RoomOwnerContext>(
          RoomOwnerContext{bus, store, detector_, *version_router_, options_, counters_,
                           std::bind_front(&Simulation::reschedule, this)})) {
    validate(games_, options_);
    placing_ = std::make_unique<Placing>(bus, options_.id, games_);
    matcher_ = std::make_unique<Matcher>(bus, store, detector_, games_, options_);
    const auto listen = [this](std::string subject, Bus::Handler handler) {
        subscriptions_.push_back(bus_.subscribe(std::move(subject), std::move(handler)));
    };
    listen(subjects::summons(options_.id), std::bind_front(&Simulation::handle_placement, this));
    listen(subjects::to_resting_rooms(options_.id), std::bind_front(&Simulation::handle_bundle, this));
    listen(subjects::heartbeat, std::bind_front(&Simulation::handle_heartbeat, this));
    listen(subjects::roll_call, [this](std::string_view, TimePoint now) {
        catalog_.handle_roll_call();
        publish_heartbeat(now);
    });
    listen(subjects::catalog_request(options_.id),
           [this](std::string_view, TimePoint) { catalog_.handle_request(); });
}

Simulation::~Simulation() = default;

void Simulation::timed(const RoomOwner& owner, TimePoint now, const auto& work) {
    if (now >= timed_until_) return work();
    const std::uint64_t ticks = counters_.ticks;
    const TimePoint start = clock_();
    work();
    const Duration taken = clock_() - start;
    RoomLoad& load = rooms_.at(owner.address()).load;
    load.microseconds.add(static_cast<std::uint64_t>(taken.count()));
    load.ticks.add(counters_.ticks - ticks);
}

void Simulation::advance(TimePoint now, std::size_t max_rooms) {
    if (now >= next_heartbeat_) publish_heartbeat(now);
    rewrite_leases_if_lost(now);
    if (handovers_) start_handovers(now);
    for (; max_rooms > 0 && !schedule_.empty() && schedule_.begin()->first <= now; --max_rooms) {
        RoomOwner& owner = *schedule_.begin()->second;
        timed(owner, now, [&] { owner.advance(now); });
        if (owner.is_over()) {
            if (handovers_) handovers_->handle_progress(now);
            remove(owner.address());
            // Or gateways would go on listing rooms that are gone.
            if (is_drained()) publish_catalog(now);
        } else {
            placing_->look_at(owner.address(), owner.room());
            reschedule(owner);
        }
    }
    placing_->advance(now);
    matcher_->advance(now);
    context_->closed_leases.advance(now);
    context_->heartbeats.flush();
}

TimePoint Simulation::deadline() const {
    if (!context_->heartbeats.is_empty()) return {};
    return std::min({next_heartbeat_, context_->closed_leases.deadline(), matcher_->deadline(),
                     handovers_ ? handovers_->deadline() : TimePoint::max(),
                     schedule_.empty() ? TimePoint::max() : schedule_.begin()->first});
}

void Simulation::run_in_room(const RoomAddress& address, const std::function<void()>& action, TimePoint now) {
    RoomOwner& owner = *rooms_.at(address).owner;
    timed(owner, now, [&] { owner.drive(action, now); });
    reschedule(owner);
}

void Simulation::drain(TimePoint now) {
    if (std::exchange(is_draining_, true)) return;
    publish_heartbeat(now);
    context_->is_draining = true;
    matcher_->stop(now);
    // A host that saves nothing lets its rooms play to their end.
    if (options_.make_driver) placing_->turn_players_away();
    std::vector<RoomAddress> addresses;
    for (const auto& [address, entry] : rooms_) addresses.push_back(address);
    handovers_.emplace(context_->store, std::move(addresses), now);
    start_handovers(now);
}

SimulationStats Simulation::stats() const {
    SimulationStats stats = counters_;
    for (const auto& [address, entry] : rooms_) {
        const Room* room = entry.owner->room();
        if (room == nullptr) continue;
        ++stats.rooms;
        stats.players += room->membership().roster().seat_count();
    }
    return stats;
}

const Room* Simulation::find_room(const RoomAddress& address) const {
    const auto found = rooms_.find(address);
    return found == rooms_.end() ? nullptr : found->second.owner->room();
}

void Simulation::for_each_room(const std::function<void(const RoomAddress&, const Room&, RoomLoad&)>& visit) {
    for (auto& [address, entry] : rooms_) {
        if (const Room* room = entry.owner->room()) visit(address, *room, entry.load);
    }
}

void Simulation::time_rooms(std::function<TimePoint()> clock, TimePoint until) {
    clock_ = std::move(clock);
    timed_until_ = until;
}

void Simulation::handle_heartbeat(std::string_view payload, TimePoint now) {
    const auto beat = parse<v1::Heartbeat>(payload);
    if (!beat) return;
    version_router_->handle_heartbeat(*beat, now);
    const std::uint64_t generation = detector_.generation();
    detector_.handle_heartbeat(beat->simulation(), TimePoint{Duration{beat->sent_at()}}, now);
    if (detector_.generation() == generation) return;
    // After a reconnection, each owner asks the store whether it still holds its lease.
    for (auto& [address, entry] : rooms_) {
        entry.owner->advance(now);
        reschedule(*entry.owner);
    }
}

void Simulation::handle_bundle(std::string_view payload, TimePoint now) {
    const auto bundle = parse<v1::Bundle>(payload);
    if (!bundle) return;
    for (const v1::Bundle::Item& item : bundle->items()) {
        const auto found = rooms_.find({item.game(), item.room()});
        if (found != rooms_.end() && found->second.owner->room() != nullptr)
            found->second.owner->handle_message(item.message(), now);
    }
}

void Simulation::handle_placement(std::string_view payload, TimePoint now) {
    const auto request = parse<v1::Summons>(payload);
    if (!request || !is_valid_name(request->room()) || is_draining_ || !is_connected(now)) return;
    const auto game = std::ranges::find(games_, request->game(), &GameDefinition::name);
    if (game == games_.end()) return;

    const RoomAddress address{game->name, request->room()};
    if (const auto found = rooms_.find(address); found != rooms_.end()) {
        if (!found->second.owner->is_over()) return found->second.owner->handle_summons();
        remove(address);
    }
    const auto uptime = static_cast<std::uint64_t>((now - start_.value_or(now)).count());
    const std::uint64_t min_epoch = std::max(options_.first_epoch + uptime, request->epoch() + 1);
    const bool has_space = room_count_++ < options_.max_rooms || request->is_forwarded();
    rooms_[address].owner = std::make_unique<RoomOwner>(*context_, *game, *request, min_epoch, has_space);
}

void Simulation::rewrite_leases_if_lost(TimePoint now) {
    const std::uint64_t incarnation = context_->store.incarnation();
    if (std::exchange(store_incarnation_, incarnation) == incarnation) return;
    for (auto& [address, entry] : rooms_) {
        entry.owner->rewrite_lease(now);
        reschedule(*entry.owner);
    }
}

void Simulation::start_handovers(TimePoint now) {
    for (const RoomAddress& address : handovers_->take_batch(is_connected(now), now)) {
        const auto found = rooms_.find(address);
        if (found == rooms_.end()) continue;
        found->second.owner->hand_over(now);
        reschedule(*found->second.owner);
    }
}

void Simulation::reschedule(RoomOwner& owner) {
    const TimePoint deadline = owner.deadline();
    Entry& entry = rooms_.at(owner.address());
    if (!std::exchange(entry.is_touched, true)) touched_.push_back(owner.address());
    if (deadline == entry.scheduled) return;
    schedule_.erase({std::exchange(entry.scheduled, deadline), &owner});
    schedule_.emplace(deadline, &owner);
}

void Simulation::remove(const RoomAddress& address) {
    const auto found = rooms_.find(address);
    schedule_.erase({found->second.scheduled, found->second.owner.get()});
    catalog_.set(address, std::nullopt);
    placing_->look_at(address, nullptr);
    rooms_.erase(found);
    --room_count_;
}

void Simulation::publish_heartbeat(TimePoint now) {
    if (!start_) start_ = now;
    publish_catalog(now);
    v1::Heartbeat beat;
    beat.set_simulation(options_.id);
    beat.set_sent_at(now.time_since_epoch().count());
    for (const GameDefinition& game : games_) {
        beat.add_offered_games(game.name);
        if (!game.clients_create_rooms) beat.add_restricted_games(game.name);
    }
    beat.set_catalog_serial(catalog_.serial());
    beat.set_bus_version(subjects::bus_version);
    // Among simulations that share a limit, this steers the next room to the simulation with the fewest.
    beat.set_spare_rooms(room_count_ < options_.max_rooms ? options_.max_rooms - rooms_.size() : 0);
    beat.set_draining(is_draining_);
    beat.set_is_host(options_.make_driver != nullptr);
    beat.set_checkpoint_version(options_.checkpoint_version);
    bus_.publish(subjects::heartbeat, beat.SerializeAsString());
    next_heartbeat_ = next_beat(now, FailureDetector::heartbeat_interval);
}

void Simulation::publish_catalog(TimePoint now) {
    for (const RoomAddress& address : touched_) {
        const auto found = rooms_.find(address);
        if (found == rooms_.end()) continue;
        found->second.is_touched = false;
        const Room* room = found->second.owner->room();
        catalog_.set(address, room == nullptr ? std::nullopt : room->catalog_entry());
    }
    touched_.clear();
    catalog_.publish(now);
}

}  // namespace tickwire
