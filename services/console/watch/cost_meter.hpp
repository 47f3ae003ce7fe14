#pragma once

#include "services/gateway/replica/chunk_editor.hpp"
#include "services/gateway/replica/replica.hpp"

#include <deque>

namespace tickwire {

/// Counts the bits that each property takes in the snapshots of a client who sees everything, by coding the
/// changes as a gateway does.
class CostMeter {
public:
    /// Rates are the mean over about this long.
    static constexpr Duration window = std::chrono::seconds{5};

    struct Cost {
        const Kind* kind = nullptr;
        const Kind::Slot* slot = nullptr;
        double bytes_per_second = 0;
        /// What the property takes in a keyframe.
        double whole_bytes = 0;
    };

    /// The replica must outlive this, and have had its first publication, which is not counted.
    CostMeter(const Replica& replica, TimePoint now);

    /// Call it after each publication that the replica applies.
    void update(TimePoint now);

    /// One for each slot of each kind, and of the room. The dearest comes first.
    [[nodiscard]] std::vector<Cost> costs(TimePoint now) const;
    /// The ids of a kind's entities, in ascending order.
    [[nodiscard]] std::span<const EntityId> ids(std::size_t kind) const {
        return editor_.chunk().tables[kind].ids();
    }

private:
    /// By table of the layout, then by slot.
    using Bits = std::vector<std::vector<std::size_t>>;

    struct Second {
        TimePoint start;
        Bits bits;
    };

    void apply_changes();
    void begin_second(TimePoint now);

    const Replica& replica_;
    ChunkEditor editor_;
    TimePoint start_;
    /// The latest last. Nothing begins one while the room is at rest.
    std::deque<Second> seconds_;
};

}  // namespace tickwire
