#pragma once

#include "clients/core/prediction/world/predicted_events.hpp"
#include "clients/core/prediction/world/scene_composer.hpp"
#include "clients/core/prediction/world/server_world.hpp"
#include "clients/core/prediction/world/world_stepper.hpp"
#include "clients/core/prediction/world_prediction.hpp"

namespace tickwire {

/// Predicts the world: it steps once for each input, and replays from each snapshot.
class WorldPredictor final : public WorldPrediction {
public:
    /// The furthest that the prediction runs past the newest snapshot. In a stall it stops there. On a link
    /// that needs a longer lead, the player's inputs show with a delay.
    static constexpr Duration max_lead = std::chrono::milliseconds{750};
    /// The most frames that are replayed for each drawn frame, on average. A slow device replays less often.
    static constexpr Frame replay_budget = 8;

    explicit WorldPredictor(Session session);

    void use(const std::shared_ptr<detail::WorldSource>& source, const RoomOrigin& origin) override;
    void start_over() override { run_.reset(); }
    void drop_entities() override { entities_.reset(); }
    void handle_snapshot(const StateChanges& changes, const SnapshotDecoder& decoder,
                         EntityId avatar) override;

    bool reconcile(std::span<const wire::Input> unconfirmed, Frame last_stamp,
                   const Prediction& prediction) override;
    void decay_errors(double ticks, const Prediction& prediction) override;
    void step(const wire::Input& input, const Prediction& prediction) override;
    void interpolate(double fraction) override;

    [[nodiscard]] Scene& compose() override;
    [[nodiscard]] const SceneWrites& writes() const override { return composer_.writes(); }
    [[nodiscard]] std::optional<EntityId> avatar() const override;

private:
    /// An unbroken stretch of prediction, with one creation of the rules.
    struct Run {
        ServerWorld server;
        PredictedEvents events;
        /// The server's events that wait for the next replay.
        std::vector<TimedEvent> confirmed = {};
        /// Empty until the first replay.
        std::optional<WorldStepper> stepper = {};
        /// Only for `Prediction::on_misprediction`: the predictions for the snapshots to come.
        std::vector<PredictedWorld> history = {};
    };

    /// What a run of steps has brought.
    struct Outcome {
        std::vector<TimedEvent> events;
        std::vector<Entity> despawned;
    };

    void tell_rules(const std::vector<StateChanges>& others);
    void report_misprediction(const Prediction& prediction);
    void step_once(bool is_replay, const Prediction& prediction, Outcome& outcome);

    Session session_;
    std::shared_ptr<detail::WorldSource> source_;
    std::shared_ptr<WorldRules> rules_;
    RoomOrigin origin_;
    std::optional<Run> run_;
    /// A frame has been drawn since the last run was given up.
    bool is_drawing_ = true;
    /// Replayed frames that drawn frames have yet to pay for.
    Frame replay_debt_ = 0;
    /// Empty until a replay has given the scene something. It outlasts a run, as the smoother's scene does an
    /// epoch.
    std::optional<PredictedEntities> entities_;
    SceneComposer composer_;
};

}  // namespace tickwire
