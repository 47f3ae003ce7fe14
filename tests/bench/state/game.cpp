// The tickwire program, with the games of field.mjs.

#include <tickwire/main.hpp>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <sstream>

namespace {

using namespace tickwire;

constexpr Field<Vec2> position{"position"};
constexpr Field<int> number{"number"};
const Kind hero{"hero", {position, number}, Audience::everyone};
const Kind monster{"monster", {position, number}};
const Kind tile{"tile", {position, number}, Audience::everyone};

constexpr double sight_metres = 14;
constexpr double field_metres = 40;
constexpr int tiles_per_row = 250;

struct Patrol {
    explicit Patrol(int index)
        : corner{std::fmod(index * 7.31, field_metres), std::fmod(index * 11.77, field_metres)},
          side(2 + index % 5),
          metres_per_frame((2 + index % 7 / 3.0) / Rates{}.tick_rate) {}

    [[nodiscard]] Vec2 place_at(Frame frame) const {
        const double metres = std::fmod(static_cast<double>(frame) * metres_per_frame, 4 * side);
        const auto along = [&](int start) { return std::clamp(metres - start * side, 0.0, side); };
        return corner + Vec2{along(0) - along(2), along(1) - along(3)};
    }

    Vec2 corner;
    double side;
    double metres_per_frame;
};

bool is_in_sight(Vec2 from, Vec2 to) {
    const double distance = length(to - from);
    if (distance > sight_metres) return false;
    for (int step = 1; step * 0.5 < distance; ++step) {
        const Vec2 point = from + (to - from) * (step * 0.5 / distance);
        if (std::fmod(point.x, 8) >= 6 && std::fmod(point.y, 8) >= 6) return false;
    }
    return true;
}

/// Has no tick, so nothing moves.
class Idle : public Game {
public:
    explicit Idle(World& world) : world_(world) {
        int monsters = 0;
        int tiles = 0;
        char dash = 0;
        std::istringstream{world.room_name()} >> monsters >> dash >> tiles;
        for (int i = 0; i < monsters; ++i) spawn_walker(monster);
        for (int i = 0; i < tiles; ++i) {
            const auto [row, column] = std::div(i, tiles_per_row);
            spawn(tile, i, {static_cast<double>(column), static_cast<double>(row)});
        }
    }

    void join(Player& player) override { player.avatar = spawn_walker(hero).id(); }

    /// So that the cost of checkpoints is measured too. No benchmark restores one.
    [[nodiscard]] std::optional<Record> save() const override { return Record{}; }

protected:
    void move_walkers() {
        for (const auto& [entity, patrol] : walkers_) entity->set(position, patrol.place_at(world_.frame()));
    }

    [[nodiscard]] Vec2 place_of(EntityId id) const { return world_.entities().at(id).get(position); }

private:
    Entity& spawn(const Kind& kind, int index, Vec2 place) {
        Entity& entity = world_.spawn(kind);
        entity.set(number, index);
        entity.set(position, place);
        return entity;
    }

    Entity& spawn_walker(const Kind& kind) {
        const auto index = static_cast<int>(walkers_.size());
        const Patrol patrol{index};
        return *walkers_.emplace_back(&spawn(kind, index, patrol.place_at(world_.frame())), patrol).first;
    }

    World& world_;
    std::vector<std::pair<Entity*, Patrol>> walkers_;
};

/// Ticks, and changes nothing.
class Still final : public Idle {
public:
    using Idle::Idle;

    void tick() override {}
};

class Open : public Idle {
public:
    using Idle::Idle;

    void tick() override { move_walkers(); }
};

class Sight final : public Open {
public:
    using Open::Open;

    [[nodiscard]] bool can_see(const Player& player, const Entity& entity) override {
        return is_in_sight(place_of(player.avatar), entity.get(position));
    }
};

}  // namespace

int main(int argc, char** argv) {
    const Schema schema{.entities = {hero, monster, tile}};
    return run(argc, argv,
               {.name = "state_game",
                .games = {define_game<Idle>("idle", schema), define_game<Still>("still", schema),
                          define_game<Open>("open", schema), define_game<Sight>("sight", schema)}});
}
