#pragma once

#include "clients/core/snapshots/snapshot_decoder.hpp"

#include <tickwire/scene.hpp>

namespace tickwire {

/// Decides which of the entities that a client is sent are in its view. The server sends whole cells of a
/// grid; the exact circle is cut here, so that no cell's edge ever shows.
class InterestFilter {
public:
    explicit InterestFilter(const RoomInfo& room)
        : view_(room.schema.view), room_(room.schema.room), rates_(room.rates) {}

    /// What can be seen of the snapshot that was last decoded. The avatar may be 0.
    [[nodiscard]] State see(const SnapshotDecoder& decoder, EntityId avatar);
    /// Moves those that have only gone out of view from the scene's `despawned` to its `left_view`.
    void sort_departures(Scene& scene);

    /// Counts only without an avatar.
    void set_camera(Vec2 place) { camera_ = place; }
    /// Whether the camera has moved so far that the server should hear of it soon.
    [[nodiscard]] bool has_unsent() const;
    void write(wire::Update& update);
    void resend() { sent_camera_.reset(); }

private:
    struct Death {
        EntityId id = 0;
        Frame frame = 0;
    };

    void move_to(EntityId avatar, const SnapshotDecoder& decoder);
    [[nodiscard]] bool was_seen(EntityId id) const;

    View view_;
    Kind room_;
    Rates rates_;
    std::optional<Vec2> camera_;
    std::optional<Vec2> sent_camera_;
    Vec2 place_;
    /// Of the last state, in ascending order.
    std::vector<EntityId> seen_;
    /// Of entities that were in view, until the drawn timeline has passed them. Oldest first.
    std::vector<Death> deaths_;
};

}  // namespace tickwire
