#pragma once

#include "services/hosting/report.hpp"
#include "services/simulation/driver/snapshot_source.hpp"

#include <deque>
#include <map>
#include <optional>

namespace tickwire {

/// Pairs each of a host's Reports with the Turn that it answers, and makes a snapshot of the two. The Turn
/// gives the frame and the players' progress, and the Report gives the state.
class ReportSnapshots final : public SnapshotSource {
public:
    /// The schema must outlive this.
    ReportSnapshots(const Schema& schema, EntityId first_id, std::size_t max_entities)
        : schema_(schema), max_entities_(max_entities), next_id_(first_id) {}

    /// Notes a Turn that is being sent, whose last frame is given.
    void handle_turn(Frame frame, Players& players);
    /// Makes a snapshot due. Throws, naming the cause, if the Report answers no Turn or its state is
    /// unusable.
    void handle_report(const v1::Report& report);

    /// The frame of the oldest Turn that has no Report yet.
    [[nodiscard]] std::optional<Frame> oldest_unanswered() const;
    /// Above every entity id in the snapshots so far.
    [[nodiscard]] EntityId next_id() const { return next_id_; }

    [[nodiscard]] bool is_due() const override { return reported_.has_value(); }
    [[nodiscard]] Frame next_frame() const override { return answered_.frame; }
    void take_state(v1::State& state) override;
    void write_personal(Players::Entry& entry, v1::Personal& personal) override;

private:
    struct SentTurn {
        Frame frame = 0;
        std::map<PlayerId, v1::Personal> personals;
    };

    const Schema& schema_;
    std::size_t max_entities_;
    EntityId next_id_;
    /// Bounded by `RemoteGame::window`.
    std::deque<SentTurn> unanswered_;
    /// The Turn of the latest Report.
    SentTurn answered_;
    /// Set from a Report's arrival until its snapshot is taken.
    std::optional<ReportedState> reported_;
};

}  // namespace tickwire
