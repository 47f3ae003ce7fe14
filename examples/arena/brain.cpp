#include "examples/arena/brain.hpp"

#include "examples/arena/route.hpp"

#include <algorithm>

namespace arena {
namespace {

constexpr double sight_range = 14;
constexpr double duelling_distance = 7;
/// A bot's speed as a share of a player's, so that a player can both catch a bot and get away.
constexpr double pace = 0.75;
/// The time constant with which a bot's aim follows a target, in seconds. Strafing outruns the aim.
constexpr double aim_lag = 0.12;
constexpr int low_health = 2 * shot_damage;

bool can_attack(const Entity& self, const Entity& other) {
    return other.id() != self.id() && is_living_fighter(other) && !other.get(shielded) && !other.get(away);
}

bool is_in_sight(Vec2 eye, Vec2 point) {
    return length(point - eye) < sight_range && !is_wall_between(eye, point);
}

template <class Predicate>
const Entity* nearest(Vec2 place, Brain::Entities entities, Predicate is_wanted) {
    const Entity* best = nullptr;
    const auto distance = [&](const Entity* entity) { return length(entity->get(position) - place); };
    for (const Entity* entity : entities) {
        if (is_wanted(*entity) && (best == nullptr || distance(entity) < distance(best))) best = entity;
    }
    return best;
}

}  // namespace

Brain::Brain(std::uint64_t seed) : random_(seed) {}

Record Brain::think(const Entity& self, Entities entities, double seconds) {
    Record input{schema.input};
    if (!is_living_fighter(self)) {
        enemy_ = 0;
        return input;
    }
    tactics_.seconds_left -= seconds;
    if (tactics_.seconds_left <= 0) change_tactics();

    const Vec2 place = self.get(position);
    const Entity* enemy = track_enemy(self, entities, seconds);
    const Vec2 way = choose_move(self, enemy, entities);
    const Vec2 look = enemy != nullptr ? enemy->get(position) - place : way * duelling_distance;
    const Vec2 wanted = place + look + across(look) * tactics_.aim_error;
    aim_ = aim_ + (wanted - aim_) * std::min(seconds / aim_lag, 1.0);

    input.set(move, limit_length(way, 1) * pace);
    input.set(aim, aim_);
    input.set(fire, enemy != nullptr && seconds_to_react_ <= 0 && tactics_.wants_to_fire);
    return input;
}

void Brain::change_tactics() {
    tactics_ = {.seconds_left = random_between(0.3, 0.9),
                .strafe = random_between(-1, 1),
                .aim_error = random_between(-0.2, 0.2),
                .wants_to_fire = random_between(0, 1) < 0.55};
}

const Entity* Brain::track_enemy(const Entity& self, Entities entities, double seconds) {
    const Vec2 place = self.get(position);
    const auto is_target = [&](const Entity& other) {
        return can_attack(self, other) && is_in_sight(place, other.get(position));
    };
    const auto known = std::ranges::find(entities, enemy_, &Entity::id);
    if (known != entities.end() && is_target(**known)) {
        seconds_to_react_ -= seconds;
        return *known;
    }
    const Entity* found = nearest(place, entities, is_target);
    enemy_ = found != nullptr ? found->id() : 0;
    seconds_to_react_ = random_between(0.4, 0.8);
    return found;
}

Vec2 Brain::choose_move(const Entity& self, const Entity* enemy, Entities entities) {
    const Vec2 place = self.get(position);
    if (self.get(health) <= low_health) {
        const Entity* pack = nearest(place, entities, [](const Entity& other) { return other.is(pickup); });
        if (pack != nullptr) return way_towards(place, pack->get(position));
    }
    if (enemy != nullptr && seconds_to_react_ <= 0) {
        const Vec2 there = enemy->get(position);
        const Vec2 forward = direction_between(place, there);
        const double closing = std::clamp(length(there - place) / duelling_distance - 1, -0.6, 0.6);
        return forward * closing + across(forward) * tactics_.strafe;
    }
    const Entity* prey =
        nearest(place, entities, [&](const Entity& other) { return can_attack(self, other); });
    if (prey != nullptr) return way_towards(place, prey->get(position));

    if (length(patrol_goal_ - place) < 1) patrol_goal_ = spawn_points[random_() % spawn_points.size()];
    return way_towards(place, patrol_goal_);
}

double Brain::random_between(double low, double high) {
    return std::uniform_real_distribution{low, high}(random_);
}

}  // namespace arena
