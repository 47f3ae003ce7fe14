#pragma once

#include <tickwire/state.hpp>

#include <tickwire/v1/state.pb.h>

namespace tickwire {

/// The first frame after this one that has a snapshot.
[[nodiscard]] constexpr Frame snapshot_after(Frame frame, Rates rates) {
    return frame - frame % rates.send_every + rates.send_every;
}

/// Writes a room as all may see it. Throws, naming the entity and the property, if a value cannot be sent.
class StateWriter {
public:
    /// The schema and the state must outlive this.
    StateWriter(const Schema& schema, Frame frame, const Record& room, v1::State& state);

    /// In ascending order of id.
    void add(const Entity& entity, bool is_always_visible);

private:
    const Schema& schema_;
    v1::State& state_;
    /// Its storage serves one entity after another.
    Entity masked_;
};

/// Adds what the owner of an entity is told beyond the state, if anything.
void write_owned(const Entity& entity, bool is_avatar, v1::Personal& personal);

}  // namespace tickwire
