#include "examples/arena/combat.hpp"

#include "examples/arena/checkpoint.hpp"
#include "examples/arena/timing.hpp"

#include <algorithm>

namespace arena {
namespace {

constexpr std::chrono::seconds respawn_time{3};
constexpr std::chrono::seconds shield_time{2};
/// In degrees. Steps of this angle keep any number of hues apart.
constexpr int golden_angle = 137;
/// More than a round can reach, and far from where an int overflows.
constexpr int max_restored_count = 1'000'000;

/// A shot into the past must not strike someone who has since died, or died and come back.
bool is_same_life(const Entity& then, const Entity* now) {
    return now != nullptr && now->teleports() == then.teleports();
}

}  // namespace

Entity& Combat::add_fighter(const std::string& fighter_name, tickwire::PlayerId owner) {
    Entity& entity = world_.spawn(fighter, owner);
    entity.set(name, fighter_name);
    entity.set(hue, next_hue_);
    next_hue_ = (next_hue_ + golden_angle) % 360;
    respawn(entity);
    return entity;
}

void Combat::remove_fighter(EntityId id) {
    timers_.erase(id);
    world_.despawn(id);
}

void Combat::shoot(Entity& attacker, tickwire::FrameTime seen) {
    attacker.set(shielded, false);
    std::vector<Entity> past = world_.rewind(seen);
    std::erase_if(past, [&](const Entity& then) { return !is_same_life(then, world_.find(then.id())); });
    const Impact impact = trace_shot(attacker, past);
    Entity* target = world_.find(impact.victim);
    const bool does_harm = target != nullptr && !target->get(shielded) && !is_truce_;

    Record event{shot};
    event.set(shooter, attacker.id());
    event.set(from, attacker.get(position));
    event.set(to, impact.point);
    event.set(victim, impact.victim);
    event.set(damage, does_harm ? shot_damage : 0);
    world_.broadcast(event);
    if (does_harm) wound(*target, attacker);
}

void Combat::tick() {
    for (const auto& [id, due] : timers_) {
        if (world_.frame() < due) continue;
        Entity& entity = world_.at(id);
        entity.set(shielded, false);
        if (entity.get(health) == 0) respawn(entity);
    }
}

void Combat::restart() {
    is_truce_ = false;
    // With everyone off the field first, each is placed away from where the others will be, not were.
    for (const auto& [id, due] : timers_) world_.at(id).set(health, 0);
    for (const auto& [id, due] : timers_) {
        Entity& entity = world_.at(id);
        entity.set(kills, 0);
        entity.set(deaths, 0);
        respawn(entity);
    }
}

void Combat::save(Record& saved) const {
    std::vector<EntityId> fighters;
    std::vector<tickwire::Frame> timers;
    for (const auto& [id, due] : timers_) {
        fighters.push_back(id);
        timers.push_back(due);
    }
    saved.set(checkpoint::fighters, fighters);
    saved.set(checkpoint::timers, timers);
    saved.set(checkpoint::next_hue, next_hue_);
    saved.set(checkpoint::is_truce, is_truce_);
}

void Combat::restore(const Record& saved) {
    const auto fighters = saved.get(checkpoint::fighters);
    const auto timers = saved.get(checkpoint::timers);
    for (std::size_t i = 0; i < fighters.size(); ++i) timers_[fighters[i]] = timers.at(i);
    next_hue_ = saved.get(checkpoint::next_hue) % 360;
    is_truce_ = saved.get(checkpoint::is_truce);
    for (const auto& [id, entity] : world_.entities()) {
        if (!entity.is(fighter)) continue;
        for (const Field<int>& count : {health, kills, deaths})
            world_.at(id).set(count, std::clamp(entity.get(count), 0, max_restored_count));
    }
}

void Combat::respawn(Entity& entity) {
    entity.set(position, safest_spawn_point());
    entity.set(health, full_health);
    entity.set(shielded, true);
    entity.set(reload, 0);
    entity.teleport();
    timers_[entity.id()] = frame_after(world_, shield_time);
}

void Combat::wound(Entity& target, Entity& attacker) {
    target.set(health, std::max(target.get(health) - shot_damage, 0));
    if (target.get(health) > 0) return;

    // The victim's client has predicted further movement. A teleport undoes that without counting a
    // correction.
    target.teleport();
    target.set(deaths, target.get(deaths) + 1);
    attacker.set(kills, attacker.get(kills) + 1);
    timers_[target.id()] = frame_after(world_, respawn_time);

    Record event{kill};
    event.set(killer, attacker.id());
    event.set(victim, target.id());
    world_.broadcast(event);
}

Vec2 Combat::safest_spawn_point() const {
    return std::ranges::max(spawn_points, {}, [this](Vec2 point) {
        double room = length(field_size);
        for (const auto& [id, entity] : world_.entities()) {
            if (is_living_fighter(entity)) room = std::min(room, length(entity.get(position) - point));
        }
        return room;
    });
}

}  // namespace arena
