#pragma once

#include "services/hosting/report.hpp"
#include "services/simulation/players/players.hpp"
#include "services/simulation/world/world_state.hpp"

#include <deque>
#include <map>
#include <optional>

namespace tickwire {

/// Pairs each of a host's Reports with the Turn that it answers, and writes it into the room's state. The
/// Turn gives the frame and the players' progress.
class ReportSnapshots {
public:
    /// The state must outlive this.
    ReportSnapshots(WorldState& state, std::size_t max_entities)
        : state_(state), max_entities_(max_entities) {}

    /// Notes a Turn that is being sent, whose last frame is given.
    void handle_turn(Frame frame, Players& players);
    /// Makes a snapshot due. Throws, naming the cause, if the Report answers no Turn or its state is
    /// unusable.
    void handle_report(const v1::Report& report);

    /// The frame of the oldest Turn that has no Report yet.
    [[nodiscard]] std::optional<Frame> oldest_unanswered() const;

    [[nodiscard]] bool is_due() const { return is_due_; }
    [[nodiscard]] Frame frame() const { return answered_.frame; }
    /// Gives the players their avatars. The state is then ready for the snapshot that is due.
    void finish(Players& players);
    void write_progress(PlayerId player, v1::Personal& personal) const;

private:
    struct SentTurn {
        Frame frame = 0;
        std::map<PlayerId, v1::Personal> progress;
    };

    void replace_state(ReportedState reported);

    WorldState& state_;
    std::size_t max_entities_;
    /// Bounded by `RemoteGame::window`.
    std::deque<SentTurn> unanswered_;
    /// The Turn of the latest Report, and the avatars that the Report has named.
    SentTurn answered_;
    std::map<PlayerId, EntityId> avatars_;
    bool is_due_ = false;
};

}  // namespace tickwire
