#pragma once

#include "services/simulation/players/players.hpp"

#include <tickwire/v1/state.pb.h>

namespace tickwire {

/// Where a room gets its snapshots: from a local World, or from a host's Reports.
class SnapshotSource {
public:
    virtual ~SnapshotSource() = default;

    [[nodiscard]] virtual bool is_due() const = 0;
    /// The frame of the snapshot that will carry an event sent now.
    [[nodiscard]] virtual Frame next_frame() const = 0;

    /// Writes what everyone may see of the snapshot that is due. Throws, naming the entity and the property,
    /// if a value cannot be sent.
    virtual void take_state(v1::State& state) = 0;
    /// Writes one player's own part of the snapshot that was just taken.
    virtual void write_personal(Players::Entry& entry, v1::Personal& personal) = 0;
};

}  // namespace tickwire
