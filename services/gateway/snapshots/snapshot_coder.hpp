#pragma once

#include "services/gateway/snapshots/viewer.hpp"
#include "services/gateway/stats.hpp"

#include <string>
#include <string_view>

namespace tickwire {

/// Turns a room's publications into snapshots. Each shared chunk is coded when the first client needs it, and
/// once however many do.
class SnapshotCoder {
public:
    /// The schema must have passed `check`, and the counters must outlive this.
    SnapshotCoder(const Schema& schema, Rates rates, bool is_governed, GatewayStats& counters)
        : room_(schema, is_governed), rates_(rates), counters_(counters) {}

    /// See `Replica::apply`. `is_after_rest` if every client is at rest, and so needs no true base age.
    [[nodiscard]] bool advance(const v1::Publication& publication, bool is_after_rest);
    [[nodiscard]] const RoomReplica& room() const { return room_; }

    // Each returns a serialized ServerMessage, which is valid until the next call.

    /// The viewer must have been updated. `has_previous` if the client holds what the viewer listed before.
    [[nodiscard]] std::string_view snapshot_for(const Viewer& viewer, bool has_previous,
                                                BlobDelta blob_delta);
    /// A whole `State` of what everyone may see.
    [[nodiscard]] std::string_view plain();

private:
    using Coded = SharedChunks::Coded;
    /// Empty for a keyframe.
    using Form = std::optional<BlobDelta>;

    void code(const ChunkEditor& editor, Form form, Coded& coded) const;
    [[nodiscard]] const Coded& coded(const Viewer& viewer, const Viewer::Listed& chunk, Form form);
    void assemble(const Viewer& viewer, Form form, std::string& bytes);

    RoomReplica room_;
    Rates rates_;
    GatewayStats& counters_;
    /// 0 if there is no previous publication to build on.
    std::uint32_t base_age_ = 0;
    /// Whole messages in each form, for the clients who get only everyone's chunk 0.
    std::array<Coded, 3> common_;
    Coded plain_;
    // Kept for their capacity.
    Coded own_;
    std::string body_;
    std::string message_;
};

}  // namespace tickwire
