#include "clients/rules/game_rules.hpp"

#include "proto/rules/telemetry/mute.hpp"

#include <algorithm>

namespace tickwire {

bool GameRules::guarded(const auto& action) {
    try {
        const TelemetryMute mute;
        action();
        return true;
    } catch (...) {
        on_failure_(std::current_exception());
        return false;
    }
}

GameRules::~GameRules() {
    drop_game();
}

void GameRules::drop_game() {
    const TelemetryMute mute;
    game_.reset();
}

void GameRules::open(const RoomInfo& room, const RoomOrigin& origin) {
    drop_game();
    players_.clear();
    physics_.clear();
    guarded([&] {
        if (!has_predicted_entities(room.schema))
            misuse("the game's schema marks no kind of entity as predicted");
        game_ = create_(world_.emplace(room, origin).world());
        if (!game_) misuse("create returned no Game");
        world_->handle_created();
    });
}

void GameRules::update_others(std::span<const Entity> changed, std::span<const EntityId> removed) {
    if (game_) guarded([&] { world_->update_others(changed, removed); });
}

void GameRules::load(const PredictedWorld& world, Load cause) {
    if (!game_) return;
    guarded([&] {
        if (cause == Load::rounding) physics_[world.frame] = game_->save_physics();
        world_->load(world, cause == Load::rollback);
        load_players(world);
        if (cause == Load::rollback) {
            const auto saved = physics_.extract(world.frame);
            physics_.clear();
            if (saved && saved.mapped().has_value()) game_->restore_physics(saved.mapped());
        }
        game_->load_physics();
    });
}

bool GameRules::step(PredictedWorld& world, bool is_replay, StepEffects& effects) {
    if (!game_) return false;
    const bool has_stepped = guarded([&] {
        world_->begin_step(world.frame, is_replay);
        for (const PredictedPlayer& predicted : world.players) {
            Player& player = players_.at(predicted.id);
            player.seen = FrameTime{world.frame};
            world_->set_cause(Cause{predicted.stamp, player.id});
            game_->apply_input(player, predicted.input);
        }
        world_->set_cause(Cause{world.frame});
        game_->tick();
        world_->end_step(world, effects);
        for (PredictedPlayer& predicted : world.players) predicted.avatar = players_.at(predicted.id).avatar;
    });
    world_->set_cause(std::nullopt);
    return has_stepped;
}

void GameRules::load_players(const PredictedWorld& world) {
    std::erase_if(players_, [&](const auto& item) {
        return !std::ranges::binary_search(world.players, item.first, {}, &PredictedPlayer::id);
    });
    for (const PredictedPlayer& predicted : world.players) {
        Player& player = players_[predicted.id];
        player.id = predicted.id;
        player.avatar = predicted.avatar;
    }
}

}  // namespace tickwire
