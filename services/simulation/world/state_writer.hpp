#pragma once

#include <tickwire/state.hpp>

#include <tickwire/v1/state.pb.h>

namespace tickwire {

/// The first frame after `frame` that has a snapshot.
[[nodiscard]] constexpr Frame snapshot_after(Frame frame, Rates rates) {
    return frame - frame % rates.send_every + rates.send_every;
}

/// Writes a room's state as everyone may see it, with no owner-only values. Throws, naming the entity and the
/// property, if a value cannot be sent.
class StateWriter {
public:
    /// The schema and the state must outlive this.
    StateWriter(const Schema& schema, Frame frame, const Record& room, v1::State& state);

    /// Entities must be added in ascending order of id.
    void add(const Entity& entity, bool is_always_visible);

private:
    const Schema& schema_;
    v1::State& state_;
    /// A scratch copy with the owner-only values cleared, reused to avoid allocations.
    Entity masked_;
};

/// Adds what only the entity's owner is sent, if there is anything.
void write_owned(const Entity& entity, bool is_avatar, v1::Personal& personal);

}  // namespace tickwire
