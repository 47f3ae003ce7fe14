#pragma once

#include "examples/arena/rules.hpp"

#include <tickwire/world.hpp>

#include <map>
#include <string>

namespace arena {

/// The fighters' lives: spawning, being shot, dying and coming back. Only the server runs this.
class Combat {
public:
    explicit Combat(tickwire::World& world) : world_(world) {}

    Entity& add_fighter(const std::string& fighter_name, tickwire::PlayerId owner = 0);
    void remove_fighter(EntityId id);

    /// Judges a shot against the world at the moment that the attacker saw.
    void shoot(Entity& attacker, tickwire::FrameTime seen);

    /// Revives the dead and lowers shields when their time has come.
    void tick();

    /// Shots do no damage until `restart`.
    void call_truce() { is_truce_ = true; }
    /// Clears the scores and respawns everyone.
    void restart();

    void save(Record& saved) const;
    void restore(const Record& saved);

private:
    void respawn(Entity& entity);
    void wound(Entity& target, Entity& attacker);
    [[nodiscard]] Vec2 safest_spawn_point() const;

    tickwire::World& world_;
    /// For each fighter: when it respawns if it is dead, and else when its shield ends.
    std::map<EntityId, tickwire::Frame> timers_;
    int next_hue_ = 0;
    bool is_truce_ = false;
};

}  // namespace arena
