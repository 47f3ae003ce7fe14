#include "examples/arena/arena.hpp"

#include "examples/arena/brain.hpp"
#include "examples/arena/checkpoint.hpp"
#include "examples/arena/combat.hpp"
#include "examples/arena/names.hpp"
#include "examples/arena/pickups.hpp"
#include "examples/arena/rounds.hpp"

#include <algorithm>
#include <optional>

namespace arena {
namespace {

using tickwire::FrameTime;
using tickwire::Player;
using tickwire::World;

constexpr std::array bot_names{"Bolt", "Gizmo", "Rivet", "Sprocket"};

class Arena final : public tickwire::Game {
public:
    explicit Arena(World& world) : world_(world), combat_(world), pickups_(world), rounds_(world, combat_) {
        world.room().set(size, field_size);
        for (const Box& box : walls) {
            Entity& entity = world.spawn(wall);
            entity.set(position, box.centre);
            entity.set(size, box.size);
        }
    }

    void admit(tickwire::JoinRequest request) override {
        if (!has_bots_) has_bots_ = request.options.value_or("bots", "") != "0";
        balance_bots();
        request.accept();
    }

    void join(Player& player) override {
        const std::string player_name = name_for(player, player.options.value_or("name", ""));
        player.avatar = combat_.add_fighter(player_name, player.id).id();
        players_.push_back(&player);
        balance_bots();
    }

    void leave(Player& player) override {
        combat_.remove_fighter(player.avatar);
        std::erase(players_, &player);
        balance_bots();
    }

    void apply_input(Player& player, const Record& input) override {
        play(world_.at(player.avatar), input, input.get(uncompensated) ? present() : player.seen);
    }

    void handle_event(Player& player, const Record& event) override {
        if (event.is(rename)) world_.at(player.avatar).set(name, name_for(player, event.get(name)));
    }

    void tick() override {
        for (const Player* player : players_) world_.at(player->avatar).set(away, !player->is_connected);
        play_bots();
        combat_.tick();
        pickups_.tick();
        rounds_.tick();
    }

    [[nodiscard]] std::optional<Record> save() const override {
        Record saved{checkpoint::kind};
        saved.set(checkpoint::bots_decided, has_bots_.has_value());
        saved.set(checkpoint::has_bots, has_bots_.value_or(false));
        combat_.save(saved);
        pickups_.save(saved);
        rounds_.save(saved);
        return saved;
    }

    void restore(const Record& saved, std::span<Player* const> players) override {
        players_.assign(players.begin(), players.end());
        if (saved.get(checkpoint::bots_decided)) has_bots_ = saved.get(checkpoint::has_bots);
        // A brain is not saved, so each bot picks a new target.
        for (const auto& [id, entity] : world_.entities()) {
            if (entity.is(fighter) && entity.get(bot)) bots_.push_back({id, Brain{id}});
        }
        combat_.restore(saved);
        pickups_.restore(saved);
        rounds_.restore(saved);
    }

private:
    struct Bot {
        EntityId id;
        Brain brain;
    };

    [[nodiscard]] FrameTime present() const { return {world_.frame()}; }

    /// The bots' names are kept free, since a bot may come back at any time.
    [[nodiscard]] std::string name_for(const Player& player, std::string_view requested) const {
        std::vector<std::string> taken(bot_names.begin(), bot_names.end());
        for (const Player* other : players_) {
            if (other != &player) taken.emplace_back(world_.at(other->avatar).get(name));
        }
        const std::string cleaned = clean_name(requested);
        return distinct_name(cleaned.empty() ? "Player " + std::to_string(player.id) : cleaned, taken);
    }

    void play(Entity& self, const Record& input, FrameTime seen) {
        if (step(self, input, world_.rates().tick_seconds())) combat_.shoot(self, seen);
    }

    void play_bots() {
        if (bots_.empty()) return;
        std::vector<const Entity*> entities;
        for (const auto& [id, entity] : world_.entities()) entities.push_back(&entity);
        for (auto& [id, brain] : bots_) {
            Entity& self = world_.at(id);
            play(self, brain.think(self, entities, world_.rates().tick_seconds()), present());
        }
    }

    /// Each player after the first takes the place of a bot.
    void balance_bots() {
        const std::size_t most = has_bots_.value_or(false) ? bot_names.size() : 0;
        const std::size_t wanted = most + 1 - std::clamp<std::size_t>(players_.size(), 1, most + 1);
        for (; bots_.size() > wanted; bots_.pop_back()) combat_.remove_fighter(bots_.back().id);
        while (bots_.size() < wanted) {
            Entity& entity = combat_.add_fighter(bot_names.at(bots_.size()));
            entity.set(bot, true);
            bots_.push_back({entity.id(), Brain{entity.id()}});
        }
    }

    World& world_;
    Combat combat_;
    Pickups pickups_;
    Rounds rounds_;
    std::vector<const Player*> players_;
    /// Decided by the first player's join options.
    std::optional<bool> has_bots_;
    std::vector<Bot> bots_;
};

}  // namespace

tickwire::GameDefinition definition() {
    return {.name = "arena",
            .schema = schema,
            .create = [](World& world) { return std::make_unique<Arena>(world); },
            .capacity = 16,
            // A shot is a round trip and the smoothing's delay old, and the page can add 400 ms to that.
            .max_rewind = std::chrono::seconds{1}};
}

}  // namespace arena
