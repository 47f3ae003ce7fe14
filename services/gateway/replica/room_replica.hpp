#pragma once

#include "services/gateway/replica/private_index.hpp"
#include "services/gateway/replica/shared_chunks.hpp"

namespace tickwire {

/// A room's state at a gateway, and the two ways into it that its viewers use.
struct RoomReplica {
    RoomReplica(const Schema& schema, bool is_governed) : state(schema, is_governed) {}

    /// See `Replica::apply`.
    [[nodiscard]] bool apply(const v1::Publication& publication) {
        if (!state.apply(publication)) return false;
        shared.update();
        index.update();
        return true;
    }

    Replica state;
    SharedChunks shared{state};
    PrivateIndex index{state};
};

}  // namespace tickwire
