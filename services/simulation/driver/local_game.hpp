#pragma once

#include "proto/rules/world_state.hpp"
#include "services/simulation/driver/driver.hpp"
#include "services/simulation/driver/line_of_sight.hpp"

#include <memory>

namespace tickwire {

/// Runs a Game that is compiled into this program, in a World of its own.
class LocalGame final : public Driver {
public:
    /// Creates the Game.
    LocalGame(const GameDefinition& definition, const DriverOptions& options);

    [[nodiscard]] Game& game() override { return *game_; }
    [[nodiscard]] std::vector<command::Any>& commands() override { return state_.commands(); }
    void set_cause(std::optional<Cause> cause) override { state_.set_cause(cause); }

    [[nodiscard]] WorldState& state() override { return state_; }
    [[nodiscard]] Rules rules() const override { return rules_; }

    void skip_to(Frame frame) override;
    [[nodiscard]] bool begin_frame(Frame frame) override;
    void end_frame(Players& /*players*/) override { state_.end_frame(); }

    /// Makes a snapshot of the present frame due.
    void request_snapshot() { next_snapshot_ = state_.world().frame(); }
    [[nodiscard]] bool is_snapshot_due() const override { return state_.world().frame() >= next_snapshot_; }
    [[nodiscard]] Frame next_snapshot() const override { return next_snapshot_; }
    void take_snapshot(Players& players, const std::function<void(const ChangeLog::Changes&)>& read) override;
    void write_progress(Players::Entry& entry, v1::Personal& personal) override {
        entry.inbox.write_progress(personal);
    }

    [[nodiscard]] std::optional<v1::Checkpoint> save() const override;
    void restore(const v1::Checkpoint& checkpoint, std::span<Player* const> players) override;

private:
    void schedule_snapshot() {
        next_snapshot_ = snapshot_after(state_.world().frame(), state_.world().rates());
    }

    WorldState state_;
    Rules rules_;
    bool is_persistent_;
    LineOfSight line_of_sight_{state_.schema()};
    /// The first snapshot is due at once.
    Frame next_snapshot_ = 0;
    /// Last, since the Game refers to the world until it is destroyed.
    std::unique_ptr<Game> game_;
};

}  // namespace tickwire
