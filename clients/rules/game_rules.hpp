#pragma once

#include "clients/core/prediction/world_prediction.hpp"
#include "clients/rules/client_world.hpp"

#include <tickwire/game.hpp>

#include <exception>

namespace tickwire {

/// Runs a C++ Game for the world predictor.
class GameRules final : public WorldRules {
public:
    using Create = std::function<std::unique_ptr<Game>(World&)>;
    /// Gets what the Game throws, since the core is written without exceptions.
    using OnFailure = std::function<void(std::exception_ptr)>;

    GameRules(Create create, OnFailure on_failure)
        : create_(std::move(create)), on_failure_(std::move(on_failure)) {}
    ~GameRules() override;

    void open(const RoomInfo& room, const RoomOrigin& origin) override;
    void update_others(std::span<const Entity> changed, std::span<const EntityId> removed) override;
    void load(const PredictedWorld& world, Load cause) override;
    [[nodiscard]] bool step(PredictedWorld& world, bool is_replay, StepEffects& effects) override;

private:
    /// Returns whether the action has run to its end.
    bool guarded(const auto& action);
    void drop_game();
    void load_players(const PredictedWorld& world);

    Create create_;
    OnFailure on_failure_;
    std::optional<ClientWorld> world_;
    std::map<PlayerId, Player> players_;
    /// What `Game::save_physics` has returned since the last rollback.
    std::map<Frame, std::any> physics_;
    /// Null if the Game could not be created. Last, since it refers to the world and the players.
    std::unique_ptr<Game> game_;
};

/// What `predict` makes. Each client that is given it creates a Game of its own.
struct GameSource final : detail::WorldSource {
    GameSource(GameRules::Create creator, GameRules::OnFailure handler)
        : create(std::move(creator)), on_failure(std::move(handler)) {}

    [[nodiscard]] std::shared_ptr<WorldRules> rules() override {
        return std::make_shared<GameRules>(create, on_failure);
    }

    GameRules::Create create;
    GameRules::OnFailure on_failure;
};

}  // namespace tickwire
