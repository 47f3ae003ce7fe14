#pragma once

#include "clients/core/snapshots/snapshot_decoder.hpp"

namespace tickwire {

/// Makes an entity of a row in a base table and of its overlays in any chunk. A property that the client may
/// not see is zero or empty. Returns nothing if a list's items are malformed.
[[nodiscard]] std::optional<Entity> read_entity(const SnapshotDecoder& decoder, std::size_t table,
                                                const Row& row);

}  // namespace tickwire
