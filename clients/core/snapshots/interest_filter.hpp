#pragma once

#include "clients/core/snapshots/snapshot_decoder.hpp"

#include <tickwire/scene.hpp>

namespace tickwire {

/// Decides which of the received entities are in the client's view. The server sends whole cells of a grid,
/// and this filter cuts them down to the view's circle, so that the cells' edges never show.
class InterestFilter {
public:
    explicit InterestFilter(const RoomInfo& room)
        : view_(room.schema.view), room_(room.schema.room), rates_(room.rates) {}

    /// The visible part of the last decoded snapshot. `avatar` may be 0.
    [[nodiscard]] State visible_state(const SnapshotDecoder& decoder, EntityId avatar);
    /// Whether an entity that the last visible state lacks was destroyed, and has not only left the view.
    [[nodiscard]] bool take_despawn(const Entity& entity);

    /// The camera is ignored while the player has an avatar.
    void set_camera(Vec2 place) { camera_ = place; }
    /// Whether the camera has moved so far that the server should hear of it soon.
    [[nodiscard]] bool has_unsent() const;
    void write(wire::Update& update);
    void resend() { sent_camera_.reset(); }

private:
    struct Despawn {
        EntityId id = 0;
        Frame frame = 0;
    };

    void update_center(EntityId avatar, const SnapshotDecoder& decoder);
    [[nodiscard]] bool was_visible(EntityId id) const;

    View view_;
    Kind room_;
    Rates rates_;
    std::optional<Vec2> camera_;
    std::optional<Vec2> sent_camera_;
    Vec2 center_;
    /// The entities of the last visible state, in ascending order.
    std::vector<EntityId> visible_;
    /// Recent despawns of visible entities, oldest first, kept until the scene shows them.
    std::vector<Despawn> despawns_;
};

}  // namespace tickwire
