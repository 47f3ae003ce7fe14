#pragma once

#include "services/simulation/driver/driver.hpp"

#include <memory>

namespace tickwire {

/// Runs a Game of this program in a World of its own.
class LocalGame final : public Driver {
public:
    /// The definition and the counters must outlive this.
    LocalGame(const GameDefinition& definition, const DriverOptions& setting, SimulationStats& counters);

    void tick(Frame frame) override;
    [[nodiscard]] std::vector<command::Any>& commands() override;

    [[nodiscard]] Frame snapshot_frame() const override { return snapshot_frame_; }
    [[nodiscard]] bool is_snapshot_due() const override { return world_.frame() >= snapshot_frame_; }
    /// Also remembers the entities, for rewinding.
    void take_snapshot(v1::State& state) override;
    void write_personal(PlayerId id, v1::Personal& personal) override;

    [[nodiscard]] EntityId next_id() const override { return world_.next_id_; }
    [[nodiscard]] std::optional<v1::Checkpoint> save() const override;
    void restore(const v1::Checkpoint& checkpoint, bool was_handed_over) override;

private:
    [[nodiscard]] Game& game() override { return *game_; }
    void restore_world(const v1::Checkpoint& checkpoint);

    Frame snapshot_frame_ = 0;
    World world_;
    /// Last, since it refers to the world and the players until it is destroyed.
    std::unique_ptr<Game> game_;
};

}  // namespace tickwire
