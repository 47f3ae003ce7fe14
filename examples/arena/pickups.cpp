#include "examples/arena/pickups.hpp"

#include "examples/arena/checkpoint.hpp"
#include "examples/arena/timing.hpp"

#include <algorithm>
#include <utility>

namespace arena {
namespace {

constexpr int healing = 2 * shot_damage;
constexpr double pickup_range = fighter_radius + 0.4;
constexpr std::chrono::seconds refill_time{12};

bool is_wounded(const Entity& entity) {
    return is_living_fighter(entity) && entity.get(health) < full_health;
}

}  // namespace

Pickups::Pickups(tickwire::World& world) : world_(world) {
    for (const Vec2 place : pickup_points) fill(spots_.emplace_back(Spot{.place = place}));
}

void Pickups::tick() {
    for (const auto& [id, entity] : world_.entities()) {
        if (!is_wounded(entity)) continue;
        const Vec2 place = entity.get(position);
        for (Spot& spot : spots_) {
            if (spot.pack != 0 && length(place - spot.place) < pickup_range) consume(spot, world_.at(id));
        }
    }
    for (Spot& spot : spots_) {
        if (spot.pack == 0 && world_.frame() >= spot.refill) fill(spot);
    }
}

void Pickups::save(Record& saved) const {
    std::vector<EntityId> packs;
    std::vector<tickwire::Frame> refills;
    for (const Spot& spot : spots_) {
        packs.push_back(spot.pack);
        refills.push_back(spot.refill);
    }
    saved.set(checkpoint::packs, packs);
    saved.set(checkpoint::refills, refills);
}

void Pickups::restore(const Record& saved) {
    const auto packs = saved.get(checkpoint::packs);
    const auto refills = saved.get(checkpoint::refills);
    for (std::size_t i = 0; i < spots_.size(); ++i) {
        spots_[i].pack = packs.at(i);
        spots_[i].refill = refills.at(i);
    }
}

void Pickups::fill(Spot& spot) {
    Entity& pack = world_.spawn(pickup);
    pack.set(position, spot.place);
    spot.pack = pack.id();
}

void Pickups::consume(Spot& spot, Entity& taker) {
    taker.set(health, std::min(taker.get(health) + healing, full_health));
    world_.despawn(std::exchange(spot.pack, 0));
    spot.refill = frame_after(world_, refill_time);
}

}  // namespace arena
