#include "examples/swarm/swarm.hpp"

#include "examples/swarm/school.hpp"

#include <algorithm>

namespace swarm {
namespace {

using tickwire::Entity;

/// The schools' homes are a square lattice.
constexpr int schools_across = 20;
constexpr double home_spacing = 26;
constexpr double side = schools_across * home_spacing;
constexpr int fish_per_school = 25;
constexpr double view_radius = 40;

constexpr int hunter_count = 6;
constexpr double hunter_speed = 11;
constexpr double hunter_max_turn_rate = 2;
constexpr double bite_range = 1.8;

/// How often a swimmer chooses a new arc. Schools take turns, so that all ticks cost the same.
constexpr int decisions_per_second = 10;

tickwire::Kind fish_kind() {
    return {"fish", {position, heading, school}};
}

tickwire::Kind hunter_kind() {
    return {"hunter", {position, heading}};
}

class Sea final : public tickwire::Game {
public:
    explicit Sea(tickwire::World& world) : world_(world) {
        for (int row = 0; row < schools_across; ++row) {
            for (int column = 0; column < schools_across; ++column) {
                const Vec2 home = Vec2{column + 0.5, row + 0.5} * home_spacing - Vec2{side, side} * 0.5;
                schools_.push_back({.home = home, .cruising_speed = 4.5 + 1.5 * random_.uniform()});
                for (int i = 0; i < fish_per_school; ++i) spawn_fish(schools_.size() - 1);
            }
        }
        for (int i = 0; i < hunter_count; ++i) {
            // The first hunter starts where cameras do.
            world_.set_always_visible(spawn(hunter_kind(), random_.scatter(i == 0 ? 0 : side / 2)).id(),
                                      true);
        }
        world_.room().set(sea_size, side);
        world_.room().set(population, static_cast<int>(world_.entities().size()));
        bind_swimmers();
    }

    void tick() override {
        const auto turns =
            static_cast<std::size_t>(std::max(world_.rates().tick_rate / decisions_per_second, 1));
        turn_ = (turn_ + 1) % turns;
        for (std::size_t i = turn_; i < hunters_.size(); i += turns) hunt(hunters_[i], prey_[i]);
        for (std::size_t i = turn_; i < schools_.size(); i += turns) schools_[i].steer(hunters_, random_);

        const double seconds = world_.rates().tick_seconds();
        for (Swimmer& hunter : hunters_) hunter.swim(seconds);
        for (School& group : schools_) {
            for (Swimmer& fish : group.fish) fish.swim(seconds);
        }
    }

    /// Nothing needs saving beyond the entities: speeds and steering soon settle again.
    [[nodiscard]] std::optional<tickwire::Record> save() const override { return tickwire::Record{}; }

    void restore(const tickwire::Record& /*saved*/, std::span<tickwire::Player* const> /*players*/) override {
        bind_swimmers();
    }

private:
    Entity& spawn(const tickwire::Kind& kind, Vec2 place) {
        Entity& entity = world_.spawn(kind);
        entity.set(position, place);
        entity.set(heading, {random_.uniform() * tickwire::full_turn / 2});
        return entity;
    }

    Entity& spawn_fish(std::size_t number) {
        Entity& fish = spawn(fish_kind_, schools_[number].home + random_.scatter(home_spacing / 3));
        fish.set(school, static_cast<int>(number));
        return fish;
    }

    /// Gives each of the world's entities a swimmer.
    void bind_swimmers() {
        hunters_.clear();
        prey_.clear();
        for (School& group : schools_) group.fish.clear();
        for (const auto& [id, entity] : world_.entities()) {
            if (entity.is(fish_kind_)) {
                School& group = schools_.at(static_cast<std::size_t>(entity.get(school)));
                group.fish.emplace_back(world_.at(id), group.cruising_speed);
            } else {
                hunters_.emplace_back(world_.at(id), hunter_speed);
                prey_.push_back(school_near(entity.get(position)));
            }
        }
    }

    /// A random school whose home is a short swim away.
    std::size_t school_near(Vec2 place) {
        const Vec2 spot = place + random_.scatter(2 * home_spacing);
        const auto distance = [spot](const School& group) { return length(group.home - spot); };
        return static_cast<std::size_t>(std::ranges::min_element(schools_, {}, distance) - schools_.begin());
    }

    /// Chases the nearest fish of a school. A caught fish respawns at home, and the hunter picks a new
    /// school.
    void hunt(Swimmer& hunter, std::size_t& prey) {
        const auto distance = [&hunter](const Swimmer& fish) {
            return length(fish.place() - hunter.place());
        };
        School& group = schools_[prey];
        const auto fish = std::ranges::min_element(group.fish, {}, distance);
        if (fish == group.fish.end()) return;
        hunter.steer(fish->place() - hunter.place(), hunter_speed, hunter_max_turn_rate);
        if (distance(*fish) > bite_range) return;
        world_.despawn(fish->id());
        *fish = Swimmer{spawn_fish(prey), group.cruising_speed};
        prey = school_near(hunter.place());
    }

    tickwire::World& world_;
    tickwire::Kind fish_kind_ = fish_kind();
    Random random_;
    std::vector<School> schools_;
    std::vector<Swimmer> hunters_;
    /// For each hunter, the school that it is after.
    std::vector<std::size_t> prey_;
    std::size_t turn_ = 0;
};

}  // namespace

tickwire::GameDefinition definition() {
    return {
        .name = "swarm",
        .schema = {.entities = {fish_kind(), hunter_kind()},
                   .room = {sea_size, population},
                   .view = {.radius = view_radius}},
        .create = [](tickwire::World& world) { return std::make_unique<Sea>(world); },
        .max_rewind = {},
    };
}

}  // namespace swarm
