#pragma once

#include "services/simulation/driver/snapshot_source.hpp"
#include "services/simulation/world/world_state.hpp"

namespace tickwire {

/// Takes snapshots of a local World, at the room's send rate.
class WorldSnapshots final : public SnapshotSource {
public:
    /// The state must outlive this. The first snapshot is due at once.
    explicit WorldSnapshots(WorldState& state) : state_(state) {}

    /// Makes the next snapshot due at the first snapshot frame after the world's present frame.
    void schedule_next();

    [[nodiscard]] bool is_due() const override { return state_.world().frame() >= next_frame_; }
    [[nodiscard]] Frame next_frame() const override { return next_frame_; }
    void take_state(v1::State& state) override;
    void write_personal(Players::Entry& entry, v1::Personal& personal) override;

private:
    WorldState& state_;
    Frame next_frame_ = 0;
};

}  // namespace tickwire
