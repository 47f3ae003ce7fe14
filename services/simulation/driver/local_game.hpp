#pragma once

#include "services/simulation/driver/driver.hpp"
#include "services/simulation/driver/world_snapshots.hpp"
#include "services/simulation/world/world_state.hpp"

#include <memory>

namespace tickwire {

/// Runs a Game that is compiled into this program, in a World of its own.
class LocalGame final : public Driver {
public:
    /// Creates the Game.
    LocalGame(const GameDefinition& definition, const DriverOptions& options);

    [[nodiscard]] Game& game() override { return *game_; }
    [[nodiscard]] std::vector<command::Any>& commands() override { return state_.commands(); }

    [[nodiscard]] bool begin_frame(Frame frame) override;
    void end_frame(Players& /*players*/) override { state_.end_frame(); }

    [[nodiscard]] SnapshotSource& snapshots() override { return snapshots_; }
    [[nodiscard]] EntityId next_id() const override { return state_.next_id(); }

    [[nodiscard]] std::optional<v1::Checkpoint> save() const override;
    void restore(const v1::Checkpoint& checkpoint, std::span<Player* const> players) override;

private:
    WorldState state_;
    WorldSnapshots snapshots_{state_};
    /// Last, since the Game refers to the world until it is destroyed.
    std::unique_ptr<Game> game_;
};

}  // namespace tickwire
