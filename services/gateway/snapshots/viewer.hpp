#pragma once

#include "services/gateway/replica/room_replica.hpp"
#include "services/gateway/snapshots/own_chunk.hpp"

#include <memory>

namespace tickwire {

/// Follows which chunks one client is to hold.
class Viewer {
public:
    /// Audiences as one client numbers them. The client's groups follow, in their order. A number that
    /// stood for the group itself would tell which other groups there are.
    static constexpr std::uint32_t everyone = 0;
    static constexpr std::uint32_t own = 1;

    struct Listed {
        std::uint32_t audience = 0;
        ChunkId id = 0;
        /// Null for the own chunk. Valid until the replica changes.
        const SharedChunks::Entry* shared = nullptr;
        /// The client held this chunk after the previous publication.
        bool was_held = false;
    };

    /// Takes what a publication says of this client, or null if it says nothing.
    void handle_seat(const v1::Publication::Seat* seat, PlayerId player);
    void set_camera(Vec2 place) { camera_ = place; }

    /// Call it for each publication, after `handle_seat`, or else call `forget_chunks`. Returns whether
    /// anything that this client sees has changed. `scratch` is only borrowed.
    bool update(const RoomReplica& room, bool has_own_chunk, std::vector<EntityId>& scratch);
    /// Must also be called before the replica is destroyed.
    void forget_chunks();

    [[nodiscard]] const Viewpoint& viewpoint() const { return viewpoint_; }
    /// In ascending order of audience, then id.
    [[nodiscard]] std::span<const Listed> chunks() const { return chunks_; }
    /// Only if it is listed.
    [[nodiscard]] const ChunkEditor& own_chunk() const { return own_->editor(); }

private:
    /// Returns whether the centre of the view has moved.
    bool locate(const Replica& replica);
    void update_own_chunk(const RoomReplica& room, bool has_moved, std::vector<EntityId>& ids);
    void list_shared(const SharedChunks& shared, std::uint32_t audience, const std::string& group);
    void list(std::uint32_t audience, ChunkId id, const SharedChunks::Entry* shared);

    Viewpoint viewpoint_;
    /// Until the next `update`.
    std::optional<Vec2> camera_;
    /// The entities that the latest publication has shown or hidden.
    std::vector<EntityId> sight_changes_;
    /// More than those may have become visible or hidden.
    bool has_new_rights_ = false;

    /// The cells near the viewpoint, in ascending order.
    std::vector<ChunkId> cells_;
    std::vector<Listed> chunks_;
    std::unique_ptr<OwnChunk> own_;
    // The lists of the previous publication.
    std::vector<ChunkId> previous_cells_;
    std::vector<Listed> previous_chunks_;
};

}  // namespace tickwire
