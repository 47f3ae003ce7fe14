#pragma once

#include "clients/core/events/event_inbox.hpp"
#include "clients/core/prediction/predictor.hpp"
#include "clients/core/prediction/world_rules.hpp"
#include "clients/core/snapshots/snapshot_decoder.hpp"
#include "clients/interpolation/smoother.hpp"

#include <memory>

namespace tickwire {

/// World prediction, as a `RoomSession` sees it. It is abstract, so that a program which predicts no world
/// links none of the folder `world`.
class WorldPrediction : public Predictor {
public:
    /// The parts of the session that it reads. They must outlive it.
    struct Session {
        const RoomInfo& room;
        const Smoother& smoother;
        EventInbox& inbox;
    };

    virtual ~WorldPrediction() = default;

    /// Call it in each drawn frame, before `LocalPlayer::advance`. A null source switches the prediction off.
    virtual void use(const std::shared_ptr<detail::WorldSource>& source, const RoomOrigin& origin) = 0;
    /// For a new epoch or another seat. The rules are created anew at the next snapshot.
    virtual void start_over() = 0;
    /// Forgets what it has drawn, which is of an earlier schema. It follows `start_over`.
    virtual void drop_entities() = 0;
    /// Call it before the smoother gets the changes.
    virtual void handle_snapshot(const StateChanges& changes, const SnapshotDecoder& decoder,
                                 EntityId avatar) = 0;

    /// The smoother's scene, with the predicted entities and events in place of the server's. Once it has
    /// been called, it must be called for every scene.
    [[nodiscard]] virtual Scene& compose() = 0;
    [[nodiscard]] virtual const SceneWrites& writes() const = 0;
    /// Empty while nothing is predicted.
    [[nodiscard]] virtual std::optional<EntityId> avatar() const = 0;
};

/// What `Prediction::world` holds.
class detail::WorldSource {
public:
    virtual ~WorldSource() = default;

    /// Rules for one client.
    [[nodiscard]] virtual std::shared_ptr<WorldRules> rules() = 0;
    [[nodiscard]] virtual std::unique_ptr<WorldPrediction> start(WorldPrediction::Session session) const;
};

}  // namespace tickwire
